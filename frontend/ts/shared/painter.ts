/** Paints a workshop's plan on a viewport. */

import { assetUrl } from "./api";
import { between, bounds, distance, labelPoint, standingWalls } from "./geometry";
import { colour, isDark } from "./theme";
import type { CameraView, Line, Plan, Point, Wall } from "./types";
import type { Viewport } from "./viewport";

type Context = CanvasRenderingContext2D;
export type Parts = Partial<
  Record<"backdrop" | "grid" | "zones" | "cameras" | "labels" | "stations" | "lines", boolean>
>;

/** A narrower thing, such as a bench seen from afar, goes unnamed: its name would run into the marks beside it. */
const LABEL_ROOM_PX = 38;
const FONT = "500 12px 'Inter Variable', system-ui, sans-serif";

/** A plan is mostly white paper, which must not glare in the dark theme. */
export const backdropOpacity = (): number => (isDark() ? 0.22 : 0.75);

/** Text with a halo, centred on a point of the canvas. */
export function paintLabel(ctx: Context, text: string, [x, y]: Point, token = "text"): void {
  ctx.save();
  ctx.font = FONT;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.lineJoin = "round";
  ctx.lineWidth = 3;
  ctx.setLineDash([]);
  ctx.strokeStyle = colour("floor", 0.85);
  ctx.fillStyle = colour(token);
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
  ctx.restore();
}

/** Fills and outlines the present path. */
export function paintShape(
  ctx: Context,
  fill: string | CanvasPattern | null,
  stroke: string,
  widthPx = 1,
  dash: number[] = [],
): void {
  if (fill) {
    ctx.fillStyle = fill;
    ctx.fill();
  }
  ctx.strokeStyle = stroke;
  ctx.lineWidth = widthPx;
  ctx.setLineDash(dash);
  ctx.stroke();
  ctx.setLineDash([]);
}

/** The arrowhead that shows which way across a counting line is forward. */
export function forwardArrow({ start, end }: Line, size_m: number): Point[] {
  const [x, y] = between(start, end);
  const step = size_m / (distance(start, end) || 1);
  const [dx, dy] = [(end[0] - start[0]) * step, (end[1] - start[1]) * step];
  return [
    [x - dx * 0.6, y - dy * 0.6],
    [x + dx * 0.6, y + dy * 0.6],
    [x - dy, y + dx],
  ];
}

export class PlanPainter {
  private plan: Plan | null = null;
  private views: Record<string, CameraView> = {};
  private wallsByThickness = new Map<number, Wall[]>();
  private readonly backdrop = new Image();

  constructor(private readonly view: Viewport) {
    this.backdrop.onload = () => view.redraw();
  }

  setPlan(plan: Plan, views: Record<string, CameraView> = this.views): void {
    // The editor sets a plan for every frame of a drag, and cutting doors out of thousands of walls is slow.
    if (plan.walls !== this.plan?.walls || plan.doors !== this.plan.doors) {
      this.wallsByThickness.clear();
      for (const wall of standingWalls(plan.walls, plan.doors)) {
        const alike = this.wallsByThickness.get(wall.thickness_m);
        if (alike) alike.push(wall);
        else this.wallsByThickness.set(wall.thickness_m, [wall]);
      }
    }
    this.plan = plan;
    this.views = views;
    const url = plan.backdrop && assetUrl(plan.backdrop.asset);
    if (url && this.backdrop.getAttribute("src") !== url) this.backdrop.src = url;
    this.view.redraw();
  }

  paint(ctx: Context, parts: Parts = {}): void {
    this.paintFloor(ctx, parts);
    if (parts.zones !== false) this.paintZones(ctx);
    this.paintFixtures(ctx, parts);
    if (parts.zones === false || parts.labels === false) return;
    for (const zone of this.plan?.zones ?? []) paintLabel(ctx, zone.name, this.view.toScreen(labelPoint(zone.polygon)));
  }

  paintFloor(ctx: Context, parts: Parts = {}): void {
    const { plan, view, backdrop } = this;
    if (!plan) return;
    view.trace(ctx, plan.floor, true);
    paintShape(ctx, colour("floor"), colour("wall", 0.5));
    ctx.save();
    ctx.clip();
    if (parts.grid !== false) this.paintGrid(ctx);
    ctx.restore();
    if (plan.backdrop && parts.backdrop !== false && backdrop.complete && backdrop.naturalWidth) {
      ctx.globalAlpha = backdropOpacity();
      view.drawImage(ctx, backdrop, plan.backdrop.top_left, plan.backdrop.size_m);
      ctx.globalAlpha = 1;
    }
  }

  paintZones(ctx: Context): void {
    for (const zone of this.plan?.zones ?? []) {
      this.view.trace(ctx, zone.polygon, true);
      paintShape(ctx, colour("accent", 0.1), colour("accent"), 1.5);
    }
  }

  /** The floor in each camera's view, since a zone outside all of them can never be judged. */
  paintViews(ctx: Context): void {
    for (const { outline } of Object.values(this.views)) {
      this.view.trace(ctx, outline, true);
      paintShape(ctx, colour("ok", 0.06), colour("ok", 0.5), 1, [5, 4]);
    }
  }

  /** Everything that stands on the floor or hangs above it. */
  paintFixtures(ctx: Context, parts: Parts = {}): void {
    const { plan, view } = this;
    if (!plan) return;
    for (const machine of plan.machines) {
      view.trace(ctx, machine.polygon, true);
      paintShape(ctx, colour(machine.kind), colour("wall", 0.6));
      const { min, max } = bounds(machine.polygon);
      const fits =
        (max[0] - min[0]) * view.scale > machine.name.length * 7 + 6 && (max[1] - min[1]) * view.scale > LABEL_ROOM_PX;
      if (fits && parts.labels !== false) paintLabel(ctx, machine.name, view.toScreen(labelPoint(machine.polygon)));
    }
    for (const [thickness_m, walls] of this.wallsByThickness) {
      ctx.beginPath();
      for (const wall of walls) {
        ctx.moveTo(...view.toScreen(wall.start));
        ctx.lineTo(...view.toScreen(wall.end));
      }
      ctx.lineCap = "square";
      paintShape(ctx, null, colour("wall"), Math.max(1.5, thickness_m * view.scale));
      ctx.lineCap = "butt";
    }
    for (const door of plan.doors) {
      view.trace(ctx, [door.start, door.end]);
      paintShape(ctx, null, colour("wall"), 1, [3, 3]);
    }
    for (const line of parts.lines === false ? [] : plan.lines) {
      view.trace(ctx, [line.start, line.end]);
      paintShape(ctx, null, colour("accent"), 2, [6, 4]);
      view.trace(ctx, forwardArrow(line, 9 / view.scale), true);
      paintShape(ctx, colour("accent"), colour("accent"));
    }
    for (const station of parts.stations === false ? [] : plan.workstations) {
      const [x, y] = view.toScreen(station.position);
      ctx.beginPath();
      ctx.roundRect(x - 5, y - 5, 10, 10, station.kind === "work" ? 2 : 5);
      paintShape(ctx, colour("surface"), colour("accent"), 2);
    }
    if (parts.cameras !== false) this.paintCameras(ctx, plan, parts);
  }

  private paintCameras(ctx: Context, plan: Plan, parts: Parts): void {
    for (const camera of plan.cameras) {
      const position = this.views[camera.slug]?.position;
      if (!position) continue;
      const [x, y] = this.view.toScreen([position[0], position[1]]);
      ctx.beginPath();
      ctx.arc(x, y, 6, 0, 2 * Math.PI);
      paintShape(ctx, colour("surface"), colour("muted"), 1.5);
      ctx.beginPath();
      ctx.arc(x, y, 2, 0, 2 * Math.PI);
      paintShape(ctx, colour("muted"), colour("muted"));
      if (parts.labels !== false) paintLabel(ctx, camera.name, [x, y + 15], "muted");
    }
  }

  private paintGrid(ctx: Context): void {
    const { view } = this;
    const stepPx = 5 ** Math.max(0, Math.ceil(Math.log(12 / view.scale) / Math.log(5))) * view.scale;
    const [left, top] = view.toScreen([0, 0]);
    ctx.beginPath();
    for (let x = left % stepPx; x < view.width; x += stepPx) ctx.rect(Math.round(x), 0, 1, view.height);
    for (let y = top % stepPx; y < view.height; y += stepPx) ctx.rect(0, Math.round(y), view.width, 1);
    ctx.fillStyle = colour("wall", 0.09);
    ctx.fill();
  }
}
