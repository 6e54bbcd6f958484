/** Paints the timeline: people on site, gaps, alarms, locks, and the moment shown. */

import { hatchTile } from "../map/hatch";
import { clamp } from "../shared/geometry";
import { colour } from "../shared/theme";
import { dayFormat, hourFormat } from "../shared/time";
import { freshContext } from "../shared/viewport";
import { offsetAt } from "./clock";
import type { Happenings, Overview, Span } from "./overview";

type Context = CanvasRenderingContext2D;

export const MARKS_PX = 16;
const AXIS_PX = 18;
const LABEL_PX = 70;
const TICKS_S = [60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800];

export class Strip {
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly overview: Overview,
  ) {}

  x(time: number): number {
    return ((time - this.overview.start) / this.overview.length_s) * this.canvas.clientWidth;
  }

  timeAt(x: number): number {
    const share = clamp(x / this.canvas.clientWidth, 0, 1);
    return this.overview.start + Math.min(share * this.overview.length_s, this.overview.length_s - 1);
  }

  private get floor(): number {
    return this.canvas.clientHeight - AXIS_PX;
  }

  paint(time: number): void {
    const ctx = freshContext(this.canvas, this.canvas.clientWidth, this.canvas.clientHeight);
    const { start, end, happenings, asOf } = this.overview;
    this.fill(ctx, colour("raised"), [[start, end]]);
    if (happenings) {
      const stripes = ctx.createPattern(hatchTile(colour("unknown", 0.4), 8), "repeat") as CanvasPattern;
      this.fill(ctx, stripes, gaps(happenings, asOf));
      this.paintPeople(ctx, happenings);
      this.fill(ctx, colour("near"), happenings.partial, this.floor - 3, 3);
      this.fill(ctx, colour("under", 0.14), happenings.locked);
      this.fill(ctx, colour("under"), happenings.locked, MARKS_PX, 3);
      this.paintAlarms(ctx, happenings, asOf);
    }
    this.paintAxis(ctx);
    ctx.fillStyle = colour("text");
    ctx.fillRect(this.x(time) - 1, MARKS_PX - 2, 2, this.floor - MARKS_PX + 2);
    ctx.beginPath();
    ctx.arc(this.x(time), this.floor, 4.5, 0, 2 * Math.PI);
    ctx.fill();
  }

  private fill(
    ctx: Context,
    style: string | CanvasPattern,
    spans: Span[],
    top = MARKS_PX,
    height = this.floor - top,
  ): void {
    ctx.fillStyle = style;
    for (const [start, end] of spans)
      ctx.fillRect(this.x(start), top, Math.max(this.x(end) - this.x(start), 1.5), height);
  }

  private paintPeople(ctx: Context, { start, step_s, people }: Happenings): void {
    const most = Math.max(1, ...people.map((count) => count ?? 0));
    const [area, line] = [new Path2D(), new Path2D()];
    people.forEach((count, index) => {
      if (count === null) return;
      const [left, right] = [this.x(start + index * step_s), this.x(start + (index + 1) * step_s)];
      const y = this.floor - 1 - (count / most) * (this.floor - MARKS_PX - 10);
      area.rect(left, y, right - left, this.floor - y);
      if (people[index - 1] == null) line.moveTo(left, y);
      line.lineTo(left, y);
      line.lineTo(right, y);
    });
    ctx.fillStyle = colour("accent", 0.2);
    ctx.fill(area);
    ctx.strokeStyle = colour("accent");
    ctx.stroke(line);
  }

  /** A breach is a triangle and a fault a square, so that colour is not all that tells them apart. */
  private paintAlarms(ctx: Context, { alarms }: Happenings, now: number): void {
    for (const fault of [true, false]) {
      const some = alarms.filter((alarm) => alarm.fault === fault);
      const spans = some.map((alarm): Span => [alarm.opened, alarm.closed ?? now]);
      this.fill(ctx, colour(fault ? "near" : "over"), spans, MARKS_PX - 3, 2);
      for (const x of some.map((alarm) => this.x(alarm.opened))) {
        ctx.beginPath();
        if (fault) ctx.rect(x - 4, 3, 8, 8);
        else for (const corner of [-1, 0, 1]) ctx.lineTo(x + 5.5 * corner, corner ? 2 : 12);
        ctx.fill();
      }
    }
  }

  private paintAxis(ctx: Context): void {
    const { start, end, length_s } = this.overview;
    const step_s = TICKS_S.find((each) => (each / length_s) * this.canvas.clientWidth >= LABEL_PX) ?? length_s;
    ctx.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
    ctx.textAlign = "center";
    const first = start + offsetAt(start);
    for (let wall = first - (first % step_s) + step_s; wall - offsetAt(end) < end; wall += step_s) {
      const time = wall - offsetAt(wall - offsetAt(start));
      const x = this.x(time);
      ctx.fillStyle = colour("text", 0.1);
      ctx.fillRect(Math.round(x), MARKS_PX, 1, this.floor - MARKS_PX + 4);
      ctx.fillStyle = colour("muted");
      const label = (wall % 86_400 ? hourFormat : dayFormat).format(time * 1000);
      if (x > 20 && x < this.canvas.clientWidth - 20) ctx.fillText(label, x, this.floor + 15);
    }
  }
}

function gaps({ start, end, recorded }: Happenings, now: number): Span[] {
  const edges = [start, ...recorded.flat(), Math.min(end, now - 5)];
  const spans = recorded.map((_, index): Span => [edges[2 * index], edges[2 * index + 1]]);
  return [...spans, edges.slice(-2) as Span].filter(([from, to]) => from < to);
}
