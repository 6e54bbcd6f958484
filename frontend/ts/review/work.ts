/** The answer being made to one item, what is selected in it, and the way back and forth through its changes. */

import type { Point } from "../shared/types";
import { boxRound, corners, grips, hasArea, pulled, within, withPolygon } from "./shapes";
import type { Answer, Item, LabelClass, Shape } from "./types";

export type Tool = "select" | "boxes" | "polygons";

interface Step {
  answer: Answer;
  /** The corners so far of a shape that is being drawn point by point. */
  sketch: Point[];
  selected: number | null;
}

export class Work implements Step {
  answer: Answer;
  sketch: Point[] = [];
  selected: number | null = null;
  /** The selected shape's corner that the arrow keys move. */
  corner: number | null = null;
  /** A shape as a drag under way shows it, in place of the selected one or as a new one. */
  dragged: Shape | null = null;
  cursor: Point | null = null;
  /** The class that the next shape gets. */
  pen = "";
  locked: boolean;
  readonly size: Point;
  readonly original: Answer;
  readonly past: Step[] = [];
  readonly future: Step[] = [];

  /** `changed` is told whether the answer itself changed. */
  constructor(
    readonly item: Item,
    public tool: Tool,
    private readonly changed: (edited: boolean) => void,
  ) {
    const { width, height, revision, label, shapes } = item.sample;
    const choices = Object.fromEntries(item.choices.map((choice) => [choice.name, choice.default]));
    this.size = [width, height];
    this.answer = this.original = { revision, label, shapes, choices };
    this.locked = !item.mine;
    const focus = shapes.findIndex((shape) => shape.focus);
    this.selected = focus < 0 ? null : focus;
  }

  get shape(): Shape | null {
    return this.selected === null ? null : this.answer.shapes[this.selected];
  }

  get classes(): LabelClass[] {
    return this.item.classes.filter((each) => each.offered);
  }

  get boxClasses(): LabelClass[] {
    return this.classes.filter((each) => each.boxed);
  }

  /** The answer, with a polygon that is not closed yet. */
  get draft(): Answer {
    const unfinished = this.sketch.length > 2 && withPolygon(this.fresh(this.sketch), this.sketch);
    return unfinished && hasArea(unfinished)
      ? { ...this.answer, shapes: [...this.answer.shapes, unfinished] }
      : this.answer;
  }

  has(tool: Item["tools"][number]): boolean {
    return this.item.tools.includes(tool);
  }

  classOf(name: string): LabelClass | undefined {
    return this.item.classes.find((each) => each.name === name);
  }

  select(selected: number | null, corner: number | null = null): void {
    Object.assign(this, { selected, corner });
    this.changed(false);
  }

  take(tool: Tool): void {
    if (tool !== "select" && !this.has(tool)) return;
    this.finish();
    this.tool = tool;
    this.select(tool === "select" ? this.selected : null);
  }

  commit(changes: Partial<Answer>, selected = this.selected, sketch = this.sketch, merge = false): void {
    if (this.locked) return;
    if (!merge) this.past.push({ answer: this.answer, sketch: this.sketch, selected: this.selected });
    this.future.length = 0;
    if (selected !== this.selected) this.corner = null;
    Object.assign(this, { answer: { ...this.answer, ...changes }, selected, sketch });
    this.changed(true);
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  /** With `merge`, it joins the last step, as a held arrow key's moves do. */
  change(changes: Partial<Shape>, index = this.selected, merge = false): void {
    if (index === null) return;
    const shapes = this.answer.shapes.map((shape, i) => (i === index ? { ...shape, ...changes } : shape));
    this.commit({ shapes }, index, this.sketch, merge);
  }

  /** A new box round these points. */
  fresh(points: Point[]): Shape {
    const names = this.boxClasses.map((each) => each.name);
    const label = [this.pen, this.answer.label].find((name) => names.includes(name)) ?? names[0] ?? "";
    return { label, box: boxRound(points.map((point) => within(point, this.size))) };
  }

  add(shape: Shape): void {
    if (!hasArea(shape)) return;
    const flawless = this.has("label") && !this.classOf(this.answer.label)?.boxed;
    const label = flawless ? shape.label : this.answer.label;
    this.commit({ label, shapes: [...this.answer.shapes, shape] }, this.answer.shapes.length, []);
  }

  place(point: Point): void {
    const sketch = [...this.sketch, within(point, this.size)];
    if (this.tool === "boxes" && sketch.length === 2) this.add(this.fresh(sketch));
    else this.commit({}, null, sketch);
  }

  /** Closes the polygon that is being drawn, or drops it if it is none yet. */
  finish(): void {
    const { shapes } = this.draft;
    if (shapes !== this.answer.shapes) this.add(shapes[shapes.length - 1]);
    else if (this.sketch.length) this.commit({}, null, []);
  }

  remove(index = this.selected): void {
    if (index !== null) this.commit({ shapes: this.answer.shapes.filter((_, i) => i !== index) }, null);
  }

  addCorner(): void {
    const { shape } = this;
    if (!shape?.polygon || this.locked) return;
    const side = shape.polygon.length + (this.corner ?? 0);
    this.corner = (this.corner ?? 0) + 1;
    this.change(pulled(shape, side, grips(shape)[side], this.size));
  }

  /** Says whether there was a corner to spare. */
  removeCorner(): boolean {
    const { shape, corner } = this;
    if (!shape?.polygon || corner === null || shape.polygon.length <= 3) return false;
    const rest = corners(shape).filter((_, i) => i !== corner);
    this.corner = Math.min(corner, rest.length - 1);
    if (hasArea(withPolygon(shape, rest))) this.change(withPolygon(shape, rest));
    return true;
  }

  /** Boxes that followed the picture's class, or have none, follow it still. A flawless picture has none. */
  labelPicture({ name, boxed }: LabelClass): void {
    const follows = (shape: Shape) => shape.label === this.answer.label || !this.classOf(shape.label)?.boxed;
    const shapes = this.answer.shapes.map((shape) => (follows(shape) ? { ...shape, label: name } : shape));
    this.pen = "";
    this.commit({ label: name, shapes: boxed ? shapes : [] }, boxed ? this.selected : null);
  }

  labelShape(name: string, index = this.selected): void {
    this.pen = name;
    if (index === null) this.changed(false);
    else this.change({ label: name }, index);
  }

  private travel(from: Step[], to: Step[]): void {
    const step = this.locked ? null : from.pop();
    if (!step) return;
    to.push({ answer: this.answer, sketch: this.sketch, selected: this.selected });
    Object.assign(this, step, { corner: null });
    this.changed(true);
  }
}
