/** The bar under the plan: what to do next, and boxes to type the next point's dimensions into. */

import { el, fill, find, icon } from "../shared/dom";
import { distance } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import type { Point } from "../shared/types";
import { toMillimetre } from "./drawing";
import { ANGLE, button, COORDINATE, LENGTH, labelled, numberInput, type Range, readNumber } from "./fields";
import { heading, minus, towards } from "./shapes";
import { isArea, type Sketching } from "./sketching";

interface Pair {
  labels: [string, string];
  ranges: [Range, Range];
  values(cursor: Point): Point;
  point(typed: Point, cursor: Point): Point;
}

function pairFor({ points, rectangular }: Sketching): Pair {
  const last = points.at(-1);
  if (!last) {
    const labels: Pair["labels"] = [gettext("X (m)"), gettext("Y (m)")];
    return { labels, ranges: [COORDINATE, COORDINATE], values: (cursor) => cursor, point: (typed) => typed };
  }
  if (rectangular) {
    return {
      labels: [gettext("Width (m)"), gettext("Depth (m)")],
      ranges: [LENGTH, LENGTH],
      values: (cursor) => minus(cursor, last).map(Math.abs) as Point,
      point: (typed, cursor) => last.map((from, axis) => from + typed[axis] * (cursor[axis] < from ? -1 : 1)) as Point,
    };
  }
  return {
    labels: [gettext("Length (m)"), gettext("Angle (°)")],
    ranges: [LENGTH, ANGLE],
    values: (cursor) => [distance(last, cursor), heading(last, cursor)],
    point: ([length, degrees]) => towards(last, length, degrees),
  };
}

function advice(tool: Sketching): string {
  if (tool.part === "workstations") return gettext("Click where the workstation is.");
  if (tool.part === "doors" || tool.part === "lines")
    return tool.points.length ? gettext("Click its other end.") : gettext("Click one end.");
  if (tool.rectangular)
    return tool.points.length ? gettext("Click the opposite corner.") : gettext("Click one corner.");
  if (tool.canFinish) return gettext("Click the next corner, or press Enter to finish.");
  if (tool.points.length) return gettext("Click the next corner, or type its distance.");
  return isArea(tool.part)
    ? gettext("Click each corner in turn, or drag out a rectangle.")
    : gettext("Click where the wall starts.");
}

export class Prompt {
  private readonly form = find("#editor-prompt", HTMLFormElement);
  private readonly inputs = [numberInput(), numberInput()];
  private tool: Sketching | null = null;
  private state = "";

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly cancel: () => void,
  ) {
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.place();
    });
  }

  /** Lets the key being pressed begin a dimension. */
  startTyping(): void {
    this.inputs[0].focus();
    this.inputs[0].select();
  }

  show(tool: Sketching | null): void {
    this.tool = tool;
    this.form.hidden = !tool;
    const state = tool ? `${tool.part} ${tool.rectangular} ${tool.points.length}` : "";
    const moved = state !== this.state;
    this.state = state;
    if (!tool) return;
    const pair = pairFor(tool);
    if (moved) this.render(tool, pair);
    if (!moved && this.inputs.some((input) => input === document.activeElement)) return;
    const values = pair.values(tool.cursor?.point ?? tool.points.at(-1) ?? [0, 0]);
    for (const [at, input] of this.inputs.entries()) {
      input.value = String(toMillimetre(values[at]));
      input.setCustomValidity("");
    }
  }

  private render(tool: Sketching, pair: Pair): void {
    const act = (change: () => void) => () => {
      change();
      this.show(this.tool);
      if (this.tool) this.canvas.focus({ preventScroll: true });
    };
    const shape = (text: string, rectangular: boolean) =>
      button(
        [text],
        act(() => Object.assign(tool, { rectangular, points: tool.points.slice(0, 1) })),
        {
          "aria-pressed": String(tool.rectangular === rectangular),
        },
      );
    const hasShapes = (isArea(tool.part) || tool.part === "walls") && tool.points.length < 2;
    fill(
      this.form,
      el("p", { role: "status" }, advice(tool)),
      hasShapes &&
        el("div", { class: "segmented" }, shape(gettext("Corners"), false), shape(gettext("Rectangle"), true)),
      ...this.inputs.map((input, at) => labelled(pair.labels[at], input)),
      el("button", { type: "submit" }, gettext("Place it")),
      tool.points.length > 0 &&
        button(
          [icon("undo")],
          act(() => tool.back()),
          { class: "square", "aria-label": gettext("Take back the last corner") },
        ),
      tool.canFinish &&
        button(
          [icon("check"), gettext("Finish")],
          act(() => tool.finish()),
          { class: "primary" },
        ),
      button([icon("close")], this.cancel, { class: "quiet square", "aria-label": gettext("Stop drawing") }),
    );
  }

  private place(): void {
    const { tool } = this;
    if (!tool) return;
    const pair = pairFor(tool);
    const first = readNumber(this.inputs[0], pair.ranges[0]);
    const second = first === null ? null : readNumber(this.inputs[1], pair.ranges[1]);
    if (first === null || second === null) return;
    this.canvas.focus({ preventScroll: true });
    tool.place(pair.point([first, second], tool.cursor?.point ?? tool.points[0]));
  }
}
