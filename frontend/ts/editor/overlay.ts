/** What the editor paints over the plan: the selection, its handles, and the shape being drawn. */

import { between, distance, edges, labelPoint } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { paintLabel, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Point } from "../shared/types";
import type { Viewport } from "../shared/viewport";
import { type Drawing, type Item, itemAt, pointsOf, type Ref } from "./drawing";
import type { Snap } from "./picking";
import type { Selecting } from "./selecting";
import { isClockwise, rectangle } from "./shapes";
import { isArea, type Sketching } from "./sketching";
import { metres } from "./words";

const SHORTEST_LABELLED_PX = 56;

export class Overlay {
  constructor(
    private readonly ctx: CanvasRenderingContext2D,
    private readonly view: Viewport,
  ) {}

  zoneLimits({ zones }: Drawing): void {
    for (const zone of zones) {
      if (zone.max_people === null || zone.max_people === undefined) continue;
      const [x, y] = this.view.toScreen(labelPoint(zone.polygon));
      paintLabel(this.ctx, gettext("at most %(count)s", { count: zone.max_people }), [x, y + 15], "muted");
    }
  }

  highlight(drawing: Drawing, refs: Ref[], token: string): void {
    const { ctx, view } = this;
    ctx.beginPath();
    for (const ref of refs) {
      const item = itemAt(drawing, ref);
      const points = framed(item).map((point) => view.toScreen(point));
      const [x, y] = points[0];
      ctx.moveTo(points.length === 1 ? x + 11 : x, y);
      if (points.length === 1) ctx.arc(x, y, 11, 0, 2 * Math.PI);
      else for (const point of points) ctx.lineTo(...point);
      if (points.length > 2) ctx.closePath();
    }
    ctx.lineJoin = ctx.lineCap = "round";
    paintShape(ctx, null, colour(token, 0.25), 8);
    paintShape(ctx, null, colour(token), 2);
    ctx.lineCap = "butt";
  }

  selecting(tool: Selecting): void {
    const { ctx, view } = this;
    if (tool.marquee) {
      view.trace(ctx, rectangle(tool.marquee.min, tool.marquee.max), true);
      paintShape(ctx, colour("accent", 0.08), colour("accent"), 1, [4, 3]);
    }
    const points = tool.shaped ? pointsOf(tool.shaped) : [];
    this.lengths(points, points.length > 2);
    for (const middle of tool.splits) if (middle) this.handle(middle, 3.5, "accent");
    for (const [at, point] of points.entries())
      this.handle(point, at === tool.corner ? 7 : 5.5, at === tool.corner ? "accent" : "surface");
    if (tool.snapped) this.snap(tool.snapped);
  }

  sketching(tool: Sketching): void {
    const { ctx, view } = this;
    const { outline, cursor } = tool;
    view.trace(ctx, outline, tool.rectangular);
    paintShape(ctx, isArea(tool.part) ? colour("accent", 0.12) : null, colour("accent"), 2);
    this.lengths(outline, false);
    for (const [at, point] of tool.points.entries())
      this.handle(point, at === 0 && tool.canFinish ? 8 : 4.5, "surface");
    if (!cursor) return;
    this.snap(cursor);
    const [x, y] = view.toScreen(cursor.point);
    ctx.fillStyle = colour("accent");
    ctx.fillRect(x - 10, y - 0.5, 20, 1);
    ctx.fillRect(x - 0.5, y - 10, 1, 20);
  }

  scaleBar(): void {
    const { ctx, view } = this;
    const decade = 10 ** Math.floor(Math.log10(120 / view.scale));
    const length = decade * ([5, 2].find((times) => times * decade * view.scale <= 120) ?? 1);
    const [right, y] = [view.width - 16, 22];
    ctx.beginPath();
    for (const [dx, dy] of [
      [-length * view.scale, -4],
      [-length * view.scale, 0],
      [0, 0],
      [0, -4],
    ])
      ctx.lineTo(right + dx, y + dy);
    paintShape(ctx, null, colour("muted"), 1.5);
    paintLabel(ctx, metres(length), [right - (length * view.scale) / 2, y + 11], "muted");
  }

  handle(point: Point, radiusPx: number, fill: string): void {
    this.ctx.beginPath();
    this.ctx.arc(...this.view.toScreen(point), radiusPx, 0, 2 * Math.PI);
    paintShape(this.ctx, colour(fill), colour("accent"), 2);
  }

  private lengths(points: Point[], closed: boolean): void {
    const outwards = points.length > 2 && isClockwise(points) ? -1 : 1;
    for (const { start, end } of edges(points).slice(0, closed ? undefined : -1)) {
      const length = distance(start, end);
      if (length * this.view.scale < SHORTEST_LABELLED_PX) continue;
      const [x, y] = this.view.toScreen(between(start, end));
      const [across, down] = [(end[1] - start[1]) / length, (end[0] - start[0]) / length];
      paintLabel(this.ctx, metres(length), [x + outwards * across * 30, y + outwards * down * 16], "accent");
    }
  }

  private snap({ point, to, guides }: Snap): void {
    const { ctx, view } = this;
    for (const guide of guides) {
      view.trace(ctx, [guide, between(guide, point, 1.15)]);
      paintShape(ctx, null, colour("ok"), 1, [3, 4]);
    }
    if (to !== "corner" && to !== "edge") return;
    const [x, y] = view.toScreen(point);
    ctx.beginPath();
    ctx.roundRect(x - 8, y - 8, 16, 16, to === "corner" ? 1 : 8);
    paintShape(ctx, null, colour("ok"), 2);
  }
}

export function framed(item: Item): Point[] {
  const { top_left, size_m } = item;
  return top_left && size_m ? rectangle(top_left, [top_left[0] + size_m[0], top_left[1] - size_m[1]]) : pointsOf(item);
}
