/** Beside the canvas: what is asked, the classes, a row for each shape, and the task's own questions. */

import { badge, type Child, el, fill, find, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { formatDateTime } from "../shared/time";
import { part } from "./controls";
import type { Easel } from "./easel";
import { isReady } from "./frames";
import { classColour, shapeColour } from "./painting";
import { topCentre } from "./shapes";
import type { Choice, Item, Shape } from "./types";
import type { Work } from "./work";

const CROP_PX = 88;

function button(attributes: Record<string, string | boolean>, press: () => void, ...children: Child[]): HTMLElement {
  const made = el("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", press);
  return made;
}

function tinted(colour: string, className: string, text = ""): HTMLElement {
  const mark = el("span", { class: className }, text);
  mark.style.background = colour;
  return mark;
}

function usualQuestion(work: Work): string {
  if (work.has("label")) return gettext("What does this picture show?");
  if (work.has("polygons")) return gettext("Does every tool and workpiece have an outline?");
  if (work.has("negatives")) return gettext("Is every box right, and is anyone missed?");
  return gettext("Is every box right, and is any missing?");
}

function facts({ sample, facts, repeats, labelled_title }: Item): [string, Child][] {
  const origin = sample.labelled === "model" ? badge("under", "flask", labelled_title) : labelled_title;
  const rows: [string, Child][] = [
    ...facts,
    [gettext("Taken"), formatDateTime(Date.parse(sample.taken) / 1000)],
    [gettext("File"), sample.name],
    [gettext("Times seen"), repeats > 1 && String(repeats)],
    [gettext("Labels"), origin],
    [gettext("Labelled by"), sample.labelled_by],
  ];
  return rows.filter(([, value]) => value);
}

export class Panel {
  private readonly crops = new WeakMap<Shape["box"], HTMLCanvasElement>();

  constructor(
    private readonly work: Work,
    private readonly easel: Easel,
    private readonly picture: HTMLImageElement,
  ) {
    const { item } = work;
    part("question").textContent = item.question || usualQuestion(work);
    fill(part("reason"), badge("accent", "flag", item.reason_title));
    Object.assign(part("note"), { textContent: item.note, hidden: !item.note });
    fill(part("facts"), ...facts(item).flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
    fill(part("link"), item.link && el("a", { href: item.link[0] }, item.link[1] || gettext("Details")));
    fill(part("choices"), ...item.choices.map((choice) => this.field(choice)));
    part("shapes-title").textContent = work.has("polygons") ? gettext("Outlines") : gettext("Boxes");
  }

  update(): void {
    const { work } = this;
    const focused = document.activeElement?.id;
    find("#review-answer", HTMLFieldSetElement).disabled = work.locked;
    part("class-section").hidden = !work.has("label") && work.boxClasses.length < 2 && !work.item.may_add_classes;
    part("new-class").hidden = !work.item.may_add_classes;
    part("class-title").textContent = work.has("label") ? gettext("The whole picture") : gettext("Class");
    fill(part("classes"), ...this.classButtons());
    part("shape-section").hidden = !work.has("boxes") && !work.has("polygons");
    part("no-shapes").hidden = work.answer.shapes.length > 0;
    fill(part("shapes"), ...work.answer.shapes.map((shape, index) => this.row(shape, index)));
    for (const control of part("choices").querySelectorAll<HTMLInputElement>("[name]")) {
      const value = work.answer.choices[control.name] ?? "";
      if (control.value !== value) control.value = value;
    }
    if (focused) (document.getElementById(focused) ?? this.easel.canvas).focus({ preventScroll: true });
    // On a phone the list lies below the canvas, which must not slide away from under a finger.
    if (innerWidth > 800) part("shapes").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  private classButtons(): HTMLElement[] {
    const { work } = this;
    const whole = work.has("label");
    const current = whole ? work.answer.label : (work.shape ?? work.fresh([[0, 0]])).label;
    return (whole ? work.classes : work.boxClasses).map((each, index, all) =>
      button(
        { id: `review-class-${each.id}`, "aria-pressed": String(each.name === current) },
        () => (whole ? work.labelPicture(each) : work.labelShape(each.name)),
        tinted(classColour(each), "review-swatch"),
        el("span", { class: "grow" }, each.title),
        index < 9 && (whole || all.length > 1) && el("kbd", { "aria-hidden": "true" }, String(index + 1)),
      ),
    );
  }

  private row(shape: Shape, index: number): HTMLElement {
    const { work, easel } = this;
    const number = index + 1;
    const choose = () => {
      work.select(index);
      easel.reveal(topCentre(shape));
    };
    const row = el(
      "li",
      { "aria-current": index === work.selected && "true" },
      button(
        { id: `review-pick-${index}`, class: "review-crop", "aria-label": gettext("Select %(number)s", { number }) },
        choose,
        this.crop(shape),
        tinted(shapeColour(work, shape), "review-number", String(number)),
      ),
      el(
        "div",
        { class: "grow" },
        work.has("negatives") && this.verdict(shape, index),
        (work.boxClasses.length > 1 || !work.has("negatives")) && this.classList(shape, index),
        shape.score != null &&
          el("small", { class: "muted" }, gettext("Score %(score)s", { score: shape.score.toFixed(2) })),
      ),
      button(
        { class: "quiet square small", "aria-label": gettext("Remove %(number)s", { number }) },
        () => work.remove(index),
        icon("trash"),
      ),
    );
    row.addEventListener("pointerenter", () => easel.light(index));
    row.addEventListener("pointerleave", () => easel.light(null));
    return row;
  }

  private verdict(shape: Shape, index: number): HTMLElement {
    const options = [false, true].map((negative) =>
      button(
        { id: `review-is-${index}-${negative}`, "aria-pressed": String(Boolean(shape.negative) === negative) },
        () => this.work.change({ negative }, index),
        this.work.item.negative_words[Number(negative)],
      ),
    );
    const name = gettext("Box %(number)s", { number: index + 1 });
    return el("div", { class: "segmented review-verdict", role: "group", "aria-label": name }, ...options);
  }

  private classList(shape: Shape, index: number): HTMLElement {
    const { work } = this;
    const usable = work.item.classes.filter((each) => each.boxed && (each.offered || each.name === shape.label));
    const list = el(
      "select",
      { id: `review-label-${index}`, "aria-label": gettext("Class of %(number)s", { number: index + 1 }) },
      !usable.some((each) => each.name === shape.label) &&
        el("option", { disabled: true, selected: true }, gettext("Choose…")),
      ...usable.map((each) => el("option", { value: each.name, selected: each.name === shape.label }, each.title)),
    );
    list.addEventListener("change", () => work.labelShape(list.value, index));
    return list;
  }

  private crop({ box }: Shape): HTMLCanvasElement {
    const crop = this.crops.get(box) ?? el("canvas", { width: CROP_PX, height: CROP_PX });
    if (!this.crops.has(box) && isReady(this.picture)) {
      const side = Math.max(box[2] - box[0], box[3] - box[1]) * 1.15;
      const [x, y] = [(box[0] + box[2] - side) / 2, (box[1] + box[3] - side) / 2];
      crop.getContext("2d")?.drawImage(this.picture, x, y, side, side, 0, 0, CROP_PX, CROP_PX);
      this.crops.set(box, crop);
    }
    return crop;
  }

  private field({ name, title, options, required, default: usual }: Choice): HTMLElement {
    const blank = !usual && !options.some(([value]) => !value) && el("option", { value: "" }, "—");
    const control = options.length
      ? el("select", { name, required }, blank, ...options.map(([value, text]) => el("option", { value }, text)))
      : el("input", { name, required, maxlength: 500, autocomplete: "off" });
    let typing = false;
    control.addEventListener("input", () => {
      const { work } = this;
      work.commit({ choices: { ...work.answer.choices, [name]: control.value } }, work.selected, work.sketch, typing);
      typing = true;
    });
    control.addEventListener("blur", () => {
      typing = false;
    });
    return el("label", { class: "field" }, el("span", {}, title), control);
  }
}
