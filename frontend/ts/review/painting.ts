/** Shapes over the picture. Their colours stand on photographs, so they are the same in both themes. */

import type { Point } from "../shared/types";
import type { Viewport } from "../shared/viewport";
import { corners, grips, topCentre } from "./shapes";
import type { LabelClass, Shape } from "./types";
import type { Work } from "./work";

/** Red is left for what is not its class, and yellow for what is asked about. */
const HUES = [150, 195, 290, 28, 325, 90, 225, 172, 260];
const REJECTED = "#ff6673";
const ASKED = "#ffd83d";
const UNCLASSED = "#c9d2e0";
const INK = "#08111f";
const SHADE = "#000000a0";
const TAG_PX = 18;

export function classColour(kind: LabelClass | undefined): string {
  return kind
    ? `hsl(${HUES[kind.id % HUES.length]} 90% ${kind.id % (2 * HUES.length) < HUES.length ? 62 : 80}%)`
    : UNCLASSED;
}

export const shapeColour = (work: Work, shape: Shape): string =>
  shape.negative ? REJECTED : classColour(work.classOf(shape.label));

export function paintWork(ctx: CanvasRenderingContext2D, view: Viewport, work: Work, hovered: number | null): void {
  const { selected, dragged } = work;
  const shapes = [...work.answer.shapes];
  if (dragged) shapes[selected ?? shapes.length] = dragged;
  ctx.lineJoin = "round";
  for (const [index, shape] of shapes.entries()) {
    paintOutline(ctx, view, shape, shapeColour(work, shape), index === selected || index === hovered);
  }
  for (const [index, shape] of shapes.entries()) paintTag(ctx, view, work, shape, index);
  if (selected !== null && !work.locked) paintGrips(ctx, view, shapes[selected], work.corner);
  if (work.has("head_points")) {
    for (const shape of shapes) dot(ctx, view.toScreen(topCentre(shape)), 4, shapeColour(work, shape));
  }
  if (work.tool !== "select" && !work.locked) paintSketch(ctx, view, work);
}

/** A line with a dark edge, which shows on a floor of any colour. */
function line(ctx: CanvasRenderingContext2D, colour: string, width: number): void {
  Object.assign(ctx, { strokeStyle: SHADE, lineWidth: width + 2 });
  ctx.stroke();
  Object.assign(ctx, { strokeStyle: colour, lineWidth: width });
  ctx.stroke();
}

function dot(ctx: CanvasRenderingContext2D, [x, y]: Point, radius: number, colour: string): void {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(ctx, { fillStyle: colour, strokeStyle: INK, lineWidth: 1.5 });
  ctx.fill();
  ctx.stroke();
}

function paintOutline(ctx: CanvasRenderingContext2D, view: Viewport, shape: Shape, colour: string, lit: boolean): void {
  if (shape.focus) {
    const [x, y] = view.toScreen([shape.box[0], shape.box[1]]);
    const [right, bottom] = view.toScreen([shape.box[2], shape.box[3]]);
    ctx.beginPath();
    ctx.roundRect(x - 9, y - 9, right - x + 18, bottom - y + 18, 9);
    line(ctx, ASKED, 2);
  }
  view.trace(ctx, corners(shape), true);
  Object.assign(ctx, { fillStyle: colour, globalAlpha: (shape.polygon ? 0.2 : 0) + (lit ? 0.1 : 0) });
  ctx.fill("evenodd");
  ctx.globalAlpha = 1;
  ctx.setLineDash(shape.negative ? [6, 5] : []);
  line(ctx, colour, lit ? 2.5 : 1.5);
  ctx.setLineDash([]);
}

/** Under the shape, where it hides neither a head nor its point. */
function paintTag(ctx: CanvasRenderingContext2D, view: Viewport, work: Work, shape: Shape, index: number): void {
  const name = work.boxClasses.length > 1 ? work.classOf(shape.label)?.title : "";
  const text = [index + 1, shape.negative ? "×" : name].filter(Boolean).join(" ");
  ctx.font = '650 12px "Inter Variable", system-ui, sans-serif';
  const width = Math.max(TAG_PX, ctx.measureText(text).width + 10);
  const [middle, bottom] = view.toScreen([topCentre(shape)[0], shape.box[3]]);
  const top = bottom + (shape.focus ? 12 : 6);
  ctx.beginPath();
  ctx.roundRect(middle - width / 2, top, width, TAG_PX, 5);
  ctx.fillStyle = shapeColour(work, shape);
  ctx.fill();
  Object.assign(ctx, { fillStyle: INK, textAlign: "center", textBaseline: "middle" });
  ctx.fillText(text, middle, top + TAG_PX / 2 + 0.5);
}

function paintGrips(ctx: CanvasRenderingContext2D, view: Viewport, shape: Shape, corner: number | null): void {
  const all = grips(shape);
  for (const [index, grip] of all.entries()) {
    const radius = index === corner ? 6.5 : index < all.length / 2 ? 4 : 2.5;
    dot(ctx, view.toScreen(grip), radius, index === corner ? ASKED : "#ffffff");
  }
}

function paintSketch(ctx: CanvasRenderingContext2D, view: Viewport, work: Work): void {
  const { sketch, cursor } = work;
  if (cursor && !(work.dragged && work.selected !== null)) {
    const [x, y] = view.toScreen(cursor);
    ctx.beginPath();
    ctx.rect(-5, -5, x + 5, y + 5);
    ctx.rect(x, y, view.width + 5, view.height + 5);
    ctx.globalAlpha = 0.45;
    line(ctx, "#ffffff", 1);
    ctx.globalAlpha = 1;
  }
  if (!sketch.length) return;
  const points = cursor ? [...sketch, cursor] : sketch;
  const [shape, boxed] = [work.fresh(points), work.tool === "boxes"];
  view.trace(ctx, boxed ? corners(shape) : points, boxed);
  line(ctx, shapeColour(work, shape), 2);
  for (const [index, point] of sketch.entries()) dot(ctx, view.toScreen(point), index ? 3.5 : 6, "#ffffff");
}
