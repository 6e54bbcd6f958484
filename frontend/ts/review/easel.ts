/** The canvas: it shows the work over its picture, and turns a mouse or a finger into changes. */

import { bounds, distance } from "../shared/geometry";
import type { Point } from "../shared/types";
import { CLICK_PX, type Drag, Viewport } from "../shared/viewport";
import { type Frames, isReady } from "./frames";
import { paintWork } from "./painting";
import { corners, gripAt, moved, pulled, shapesAt, within } from "./shapes";
import type { Shape } from "./types";
import type { Work } from "./work";

const GRIP_CURSORS = ["nwse", "nesw", "nwse", "nesw", "ns", "ew", "ns", "ew"];
const MARGIN_PX: Point = [16, 56];
const CRISP_FROM = 4;

export class Easel {
  readonly view: Viewport;
  readonly showing = { shapes: true, overlay: true, brighter: false };
  hovered: number | null = null;
  private scene: { work: Work; frames: Frames } | null = null;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.view = new Viewport(canvas, {
      yDown: true,
      draw: (ctx) => this.draw(ctx),
      hover: (point, event) => this.scene && this.hover(this.scene.work, point, event),
      click: (point, event) => this.scene && this.click(this.scene.work, point, event),
      grab: (point, event) => this.scene && this.grab(this.scene.work, point, event),
    });
    canvas.addEventListener("pointerleave", () => {
      if (this.scene) this.scene.work.cursor = null;
      this.light(null);
    });
  }

  show(work: Work, frames: Frames): void {
    this.scene = { work, frames };
    this.hovered = null;
    this.view.fit({ min: [0, 0], max: work.size }, MARGIN_PX);
  }

  light(index: number | null): void {
    this.hovered = index;
    this.view.redraw();
  }

  /** Close up on a shape with some of its surroundings, or back to the whole picture. */
  closeUp(shape: Shape | null): void {
    const { view } = this;
    if (shape) {
      const { min, max } = bounds(corners(shape));
      const centre: Point = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
      const scale = Math.min(view.width / (max[0] - min[0]) / 2, view.height / (max[1] - min[1]) / 2, 12);
      if (distance(centre, view.centre) > 0.01 || scale !== view.scale) {
        view.look(centre, scale);
        return;
      }
    }
    view.fit();
  }

  /** Pans only if the point is out of sight. */
  reveal(point: Point): void {
    const [x, y] = this.view.toScreen(point);
    if (x < 0 || y < 0 || x > this.view.width || y > this.view.height) this.view.look(point, this.view.scale);
  }

  private draw(ctx: CanvasRenderingContext2D): void {
    if (!this.scene) return;
    const { work, frames } = this.scene;
    ctx.imageSmoothingEnabled = this.view.scale < CRISP_FROM;
    if (this.showing.brighter) ctx.filter = "brightness(1.8)";
    if (isReady(frames.shown)) this.view.drawImage(ctx, frames.shown, [0, 0], work.size);
    Object.assign(ctx, { filter: "none", imageSmoothingEnabled: true, globalAlpha: 0.55 });
    if (this.showing.overlay && isReady(frames.overlay)) this.view.drawImage(ctx, frames.overlay, [0, 0], work.size);
    ctx.globalAlpha = 1;
    if (this.showing.shapes) paintWork(ctx, this.view, work, this.hovered);
  }

  private reach(event: PointerEvent): number {
    return (event.pointerType === "touch" ? 22 : 9) / this.view.scale;
  }

  private hover(work: Work, point: Point, event: PointerEvent): void {
    const { shape, tool, selected } = work;
    const under = tool === "polygons" ? [] : shapesAt(work.answer.shapes, point, this.reach(event) / 3);
    const grip = shape && !work.locked ? gripAt(shape, point, this.reach(event)) : null;
    let cursor = tool === "select" || work.locked ? "grab" : "crosshair";
    if (grip !== null) cursor = shape?.polygon ? "pointer" : `${GRIP_CURSORS[grip]}-resize`;
    else if (!work.locked && under.some((index) => tool === "select" || index === selected)) cursor = "move";
    this.canvas.style.cursor = cursor;
    work.cursor = cursor === "crosshair" ? within(point, work.size) : null;
    this.light(under[0] ?? null);
  }

  private click(work: Work, point: Point, event: PointerEvent): void {
    const { sketch } = work;
    if (work.locked || work.tool === "select" || (work.tool === "boxes" && !sketch.length)) {
      // Another click on the same spot goes on to what lies beneath.
      const under = shapesAt(work.answer.shapes, point, this.reach(event) / 3);
      work.select(under[(under.indexOf(work.selected ?? -1) + 1) % under.length] ?? null);
    } else if (sketch.length && [sketch[0], sketch[sketch.length - 1]].some((end) => this.near(end, point, event))) {
      if (sketch.length > 2) work.finish();
    } else {
      work.place(point);
    }
  }

  private near(a: Point, b: Point, event: PointerEvent): boolean {
    return distance(a, b) <= this.reach(event) * 0.7;
  }

  private grab(work: Work, start: Point, event: PointerEvent): Drag | null {
    if (work.locked || work.sketch.length || event.shiftKey) return null;
    const { shape, tool, selected, size } = work;
    const grip = shape && gripAt(shape, start, this.reach(event));
    if (shape && grip !== null) {
      const corner = grip < corners(shape).length ? grip : null;
      const pull = (to: Point) => pulled(shape, grip, to, size);
      return this.drag(work, selected, pull, () => work.select(selected, shape.polygon ? corner : null));
    }
    if (tool === "polygons") return null;
    const under = shapesAt(work.answer.shapes, start, this.reach(event) / 3);
    // A finger that pans over a shape must not move it, so it moves only the selected one.
    const free = tool === "select" && event.pointerType !== "touch";
    const held = selected !== null && under.includes(selected) ? selected : free ? under[0] : undefined;
    const tap = () => this.click(work, start, event);
    if (held !== undefined) {
      const taken = work.answer.shapes[held];
      return this.drag(work, held, (to) => moved(taken, [to[0] - start[0], to[1] - start[1]], size), tap);
    }
    return tool === "boxes" ? this.drag(work, null, (to) => work.fresh([start, to]), tap) : null;
  }

  /** Reshapes the shape at `index`, or makes a new one. A press that never moves is a `tap`. */
  private drag(work: Work, index: number | null, shapeAt: (to: Point) => Shape, tap: () => void): Drag {
    return {
      move: (to) => {
        if (!work.dragged) {
          this.scene?.frames.comeBack();
          work.select(index);
        }
        work.dragged = shapeAt(to);
        work.cursor = within(to, work.size);
        this.view.redraw();
      },
      drop: (_, event) => {
        const { dragged } = work;
        work.dragged = work.cursor = null;
        this.view.redraw();
        if (event.type === "pointercancel") return;
        if (!dragged) tap();
        else if (index !== null) work.change(dragged, index);
        else if (this.isDeliberate(dragged)) work.add(dragged);
        if (dragged && index === null && event.pointerType === "touch") work.take("select");
      },
    };
  }

  private isDeliberate({ box }: Shape): boolean {
    return Math.min(box[2] - box[0], box[3] - box[1]) * this.view.scale >= CLICK_PX;
  }
}
