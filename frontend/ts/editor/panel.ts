/** The side panel: the selection's properties, or else everything in the drawing, and any problems. */

import { type Child, el, fill, find, icon } from "../shared/dom";
import { bounds, distance } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import {
  type Drawing,
  type Item,
  itemAt,
  items,
  LISTS,
  type List,
  type Part,
  pointsOf,
  type Ref,
  refsOf,
} from "./drawing";
import { button } from "./fields";
import { type Extras, Inspector } from "./inspector";
import { findProblems, type Problem } from "./problems";
import type { Store } from "./store";
import { metres, PART_WORDS, sizeText } from "./words";

const MOST_LISTED = 300;
const MOST_PROBLEMS = 4;

export class Panel {
  problems: Problem[] = [];
  private readonly body = find("#editor-panel", HTMLElement);
  private readonly notices = find("#editor-problems", HTMLElement);
  private readonly opened = new Set<Part>(["zones"]);
  private inspector: Inspector | null = null;
  private subject: unknown = null;
  private checked: Drawing | null = null;

  constructor(
    private readonly store: Store,
    private readonly extras: Extras,
    private readonly reveal: (refs: Ref[]) => void,
  ) {
    store.onChange(() => this.refresh());
  }

  focusFirstField(): void {
    this.body.querySelector("input")?.select();
  }

  private refresh(): void {
    const { drawing, selection, settled } = this.store;
    const subject = selection.length
      ? JSON.stringify([selection, pointsOf(itemAt(drawing, selection[0])).length])
      : drawing;
    if (subject === this.subject) this.inspector?.fields.sync();
    else this.rebuild();
    this.subject = subject;
    if (settled !== this.checked) this.check(settled);
  }

  private rebuild(): void {
    const { store, body } = this;
    const hadFocus = body.contains(document.activeElement);
    const cornersOpen = body.querySelector(".editor-corners[open]") !== null;
    // A field that is removed while it has the focus fires `change`, which would then act on the new selection.
    const hush = (event: Event) => event.stopPropagation();
    body.addEventListener("change", hush, true);
    this.inspector = store.selection.length ? new Inspector(store, this.extras, cornersOpen) : null;
    fill(body, ...(this.inspector?.render() ?? this.contents()));
    body.removeEventListener("change", hush, true);
    if (hadFocus) body.focus({ preventScroll: true });
  }

  private check(drawing: Drawing): void {
    this.checked = drawing;
    const before = JSON.stringify(this.problems);
    this.problems = findProblems(drawing).sort((a, b) => Number(b.blocksSaving) - Number(a.blocksSaving));
    if (JSON.stringify(this.problems) === before) return;
    const notices = this.problems.slice(0, MOST_PROBLEMS).map(({ ref, text, blocksSaving }) =>
      button([icon("warning"), el("span", {}, text)], () => this.reveal([ref]), {
        class: `editor-problem ${blocksSaving ? "error" : "warning"}`,
      }),
    );
    fill(this.notices, ...notices);
  }

  private contents(): Child[] {
    const { drawing } = this.store;
    const singles = refsOf(drawing, ["floor", "backdrop", "hall_model"]).map((ref) => this.row(ref, true));
    const groups = LISTS.filter((part) => items(drawing, part).length).map((part) => this.group(part));
    return [
      el("h2", {}, gettext("On this plan")),
      el("div", { class: "editor-contents" }, ...singles, ...groups),
      !drawing.zones.length &&
        el("p", { class: "help" }, gettext("Draw a zone wherever the number of people matters.")),
    ];
  }

  private group(part: List): HTMLElement {
    const refs = refsOf(this.store.drawing, [part]);
    const { many, symbol } = PART_WORDS[part];
    const summary = el("summary", {}, icon(symbol), el("span", {}, many), el("small", {}, String(refs.length)));
    const group = el("details", { open: this.opened.has(part) }, summary);
    const list = () => {
      const all = refs.length > 1 && button([gettext("Select all")], () => this.reveal(refs), { class: "editor-all" });
      group.append(el("div", {}, ...refs.slice(0, MOST_LISTED).map((ref) => this.row(ref, false)), all));
    };
    group.addEventListener("toggle", () => {
      if (group.open && group.childElementCount === 1) list();
      this.opened[group.open ? "add" : "delete"](part);
    });
    if (group.open) list();
    return group;
  }

  private row(ref: Ref, withIcon: boolean): HTMLElement {
    const item = itemAt(this.store.drawing, ref);
    const { one, symbol } = PART_WORDS[ref.part];
    const content = [el("span", {}, item.name ?? one), el("small", {}, note(ref.part, item))];
    return button(withIcon ? [icon(symbol), ...content] : content, () => this.reveal([ref]));
  }
}

function note(part: Part, item: Item): string {
  if (part === "zones")
    return typeof item.max_people === "number" ? gettext("at most %(count)s", { count: item.max_people }) : "";
  if (item.start && item.end) return metres(distance(item.start, item.end));
  if (!item.polygon) return "";
  const { min, max } = bounds(item.polygon);
  return sizeText(max[0] - min[0], max[1] - min[1]);
}
