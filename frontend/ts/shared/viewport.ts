/** A canvas onto a plane, which pans and zooms by mouse, touch and keyboard. Drawing is in CSS pixels. */

import { type Bounds, between, clamp, distance } from "./geometry";
import { onThemeChange } from "./theme";
import type { Point } from "./types";

export interface Drag {
  move(point: Point, event: PointerEvent): void;
  drop?(point: Point, event: PointerEvent): void;
}

export interface ViewportOptions {
  draw(ctx: CanvasRenderingContext2D): void;
  /** For pictures, whose y grows downwards. */
  yDown?: boolean;
  click?(point: Point, event: PointerEvent): void;
  hover?(point: Point, event: PointerEvent): void;
  /** Takes over a press that would otherwise pan. */
  grab?(point: Point, event: PointerEvent): Drag | null | undefined;
}

export const CLICK_PX = 5;
export const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
export const ZOOM_KEYS: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8 };

/** Sizes a canvas's pixels to its box and returns its cleared context, scaled to CSS pixels. */
export function freshContext(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  const ctx = canvas.getContext("2d") as CanvasRenderingContext2D;
  const ratio = devicePixelRatio;
  if (canvas.width !== Math.round(width * ratio)) canvas.width = Math.round(width * ratio);
  if (canvas.height !== Math.round(height * ratio)) canvas.height = Math.round(height * ratio);
  ctx.reset();
  ctx.scale(ratio, ratio);
  return ctx;
}

export class Viewport {
  centre: Point = [0, 0];
  /** Pixels for each unit of the plane. */
  scale = 20;
  width = 0;
  height = 0;
  private home: { bounds: Bounds; paddingPx: number | Point } | null = null;
  /** Until the user moves the view, it refits whenever the canvas changes size. */
  private fitted = false;
  private fitScale = 20;
  private pending = false;
  private readonly ySign: number;
  private readonly pointers = new Map<number, Point>();
  private pressedAt: Point | null = null;
  private drag: Drag | null = null;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly options: ViewportOptions,
  ) {
    this.ySign = options.yDown ? 1 : -1;
    canvas.classList.add("viewport");
    canvas.tabIndex = 0;
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", (event) => this.release(event));
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    // On the document, so that a page's own handler on the canvas can claim a key first with preventDefault.
    document.addEventListener("keydown", (event) => event.target === canvas && this.key(event));
    new ResizeObserver(() => this.resize()).observe(canvas);
    onThemeChange(() => this.redraw());
    void document.fonts.ready.then(() => this.redraw());
    this.resize();
  }

  toScreen([x, y]: Point): Point {
    return [
      this.width / 2 + (x - this.centre[0]) * this.scale,
      this.height / 2 + (y - this.centre[1]) * this.scale * this.ySign,
    ];
  }

  toWorld([x, y]: Point): Point {
    return [
      this.centre[0] + (x - this.width / 2) / this.scale,
      this.centre[1] + ((y - this.height / 2) / this.scale) * this.ySign,
    ];
  }

  /** Begins a new path through the points. */
  trace(ctx: CanvasRenderingContext2D, points: readonly Point[], closed = false): void {
    ctx.beginPath();
    for (const point of points) ctx.lineTo(...this.toScreen(point));
    if (closed) ctx.closePath();
  }

  drawImage(ctx: CanvasRenderingContext2D, image: CanvasImageSource, topLeft: Point, size: Point): void {
    ctx.drawImage(image, ...this.toScreen(topLeft), size[0] * this.scale, size[1] * this.scale);
  }

  /** Shows the whole of these bounds, or of those last given. */
  fit(bounds = this.home?.bounds, paddingPx = this.home?.paddingPx ?? 24): void {
    if (!bounds || !Number.isFinite(bounds.min[0])) return;
    this.home = { bounds, paddingPx };
    const room = (size: number, axis: number) =>
      Math.max(size - 2 * (typeof paddingPx === "number" ? paddingPx : paddingPx[axis]), 50) /
      Math.max(bounds.max[axis] - bounds.min[axis], 0.1);
    this.fitScale = Math.min(room(this.width, 0), room(this.height, 1));
    this.look(between(bounds.min, bounds.max), this.fitScale);
    this.fitted = true;
  }

  look(centre: Point, scale: number): void {
    this.centre = centre;
    this.scale = scale;
    this.fitted = false;
    this.redraw();
  }

  /** Zooms about a point of the canvas, by default its middle. */
  zoomBy(factor: number, about: Point = [this.width / 2, this.height / 2]): void {
    const scale = clamp(this.scale * factor, this.fitScale / 20, this.fitScale * 200);
    this.look(between(this.toWorld(about), this.centre, this.scale / scale), scale);
  }

  /** Draws at the next frame, once however often it is asked. */
  redraw(): void {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      if (this.width && this.height) this.options.draw(freshContext(this.canvas, this.width, this.height));
    });
  }

  private panBy(dx: number, dy: number): void {
    this.look(this.toWorld([this.width / 2 - dx, this.height / 2 - dy]), this.scale);
  }

  private resize(): void {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    if (this.fitted) this.fit();
    this.redraw();
  }

  private position(event: MouseEvent): Point {
    const box = this.canvas.getBoundingClientRect();
    return [event.clientX - box.left - this.canvas.clientLeft, event.clientY - box.top - this.canvas.clientTop];
  }

  private press(event: PointerEvent): void {
    if (event.button === 2 || this.drag) return;
    const at = this.position(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, at);
    const alone = this.pointers.size === 1 && event.button === 0;
    this.pressedAt = alone ? at : null;
    if (alone) this.drag = this.options.grab?.(this.toWorld(at), event) ?? null;
  }

  private move(event: PointerEvent): void {
    const at = this.position(event);
    const before = this.pointers.get(event.pointerId);
    if (!before) {
      this.options.hover?.(this.toWorld(at), event);
      return;
    }
    if (this.pressedAt && distance(at, this.pressedAt) < CLICK_PX) return;
    this.pressedAt = null;
    this.pointers.set(event.pointerId, at);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (this.drag) {
      this.drag.move(this.toWorld(at), event);
    } else if (other) {
      this.panBy((at[0] - before[0]) / 2, (at[1] - before[1]) / 2);
      this.zoomBy(distance(at, other) / (distance(before, other) || 1), between(at, other));
    } else {
      this.panBy(at[0] - before[0], at[1] - before[1]);
    }
  }

  private release(event: PointerEvent): void {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    this.pointers.delete(event.pointerId);
    const { drag, pressedAt } = this;
    this.drag = this.pressedAt = null;
    if (drag) drag.drop?.(this.toWorld(last), event);
    else if (pressedAt && event.type === "pointerup") this.options.click?.(this.toWorld(last), event);
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoomBy(Math.exp(-pixels / 600), this.position(event));
  }

  private key(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) this.panBy(-60 * arrow[0], -60 * arrow[1]);
    else if (ZOOM_KEYS[event.key]) this.zoomBy(ZOOM_KEYS[event.key]);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}
