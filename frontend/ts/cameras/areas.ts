/** Drawing polygons with holes, as the server sends them. */

import { colour } from "../shared/theme";
import type { Point } from "../shared/types";
import type { Viewport } from "../shared/viewport";

/** Polygons, each an outer ring and then its holes. */
export type Areas = Point[][][];

/** Begins a new path through all the lines. */
export function traceLines(ctx: CanvasRenderingContext2D, view: Viewport, lines: Point[][], closed = false): void {
  ctx.beginPath();
  for (const [first, ...rest] of lines) {
    ctx.moveTo(...view.toScreen(first));
    for (const point of rest) ctx.lineTo(...view.toScreen(point));
    if (closed) ctx.closePath();
  }
}

export function fillAreas(ctx: CanvasRenderingContext2D, view: Viewport, areas: Areas, fill: string): void {
  traceLines(ctx, view, areas.flat(), true);
  ctx.fillStyle = fill;
  ctx.fill("evenodd");
}

/** Tinted and striped, so that it is not told by colour alone. */
export function hatchAreas(ctx: CanvasRenderingContext2D, view: Viewport, areas: Areas, tone: string): void {
  fillAreas(ctx, view, areas, colour(tone, 0.16));
  ctx.save();
  ctx.clip("evenodd");
  ctx.beginPath();
  for (let x = -view.height; x < view.width; x += 7) {
    ctx.moveTo(x, view.height);
    ctx.lineTo(x + view.height, 0);
  }
  ctx.strokeStyle = colour(tone, 0.7);
  ctx.lineWidth = 1;
  ctx.stroke();
  ctx.restore();
}
