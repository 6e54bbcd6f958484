/** The zone under test: the floor walked so far, where the person was lost, and where people are now. */

import { bounds } from "../shared/geometry";
import { PlanPainter, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Person, Plan, Point } from "../shared/types";
import { Viewport } from "../shared/viewport";

export type Pose = "walk" | "crouch" | "lie";

export interface Step {
  pose: Pose;
  running: boolean;
  starts_in_s: number;
  ends_in_s: number;
  state: "waiting" | "seen" | "lost" | "outside" | "crowded";
  last: Point | null;
  seen_s: number;
  lost_s: number;
  spots: Point[];
  losses: { at: Point | null; duration_s: number }[];
}

export class WalkMap {
  private steps: Step[] = [];
  private people: Person[] = [];
  private readonly view: Viewport;
  private readonly painter: PlanPainter;

  constructor(
    canvas: HTMLCanvasElement,
    plan: Plan,
    private readonly zone: Point[],
    private readonly reach_m: number,
  ) {
    this.view = new Viewport(canvas, { draw: (ctx) => this.draw(ctx) });
    this.painter = new PlanPainter(this.view);
    this.painter.setPlan(plan);
    this.view.fit(bounds(zone), 28);
  }

  setSteps(steps: Step[]): void {
    this.steps = steps;
    this.view.redraw();
  }

  setPeople(people: Person[]): void {
    this.people = people;
    this.view.redraw();
  }

  private discs(ctx: CanvasRenderingContext2D, spots: Point[], radiusPx: number): void {
    ctx.beginPath();
    for (const spot of spots) {
      const [x, y] = this.view.toScreen(spot);
      ctx.moveTo(x + radiusPx, y);
      ctx.arc(x, y, radiusPx, 0, 2 * Math.PI);
    }
  }

  private draw(ctx: CanvasRenderingContext2D): void {
    const { view, steps } = this;
    const walked = steps.filter(({ pose }) => pose === "walk").flatMap(({ spots }) => spots);
    this.painter.paintFloor(ctx);
    view.trace(ctx, this.zone, true);
    paintShape(ctx, null, colour("accent"), 2.5);
    ctx.save();
    ctx.clip();
    this.discs(ctx, walked, this.reach_m * view.scale);
    ctx.fillStyle = colour("ok", 0.22);
    ctx.fill();
    ctx.restore();
    this.painter.paintFixtures(ctx, { cameras: false, stations: false, lines: false });
    this.discs(ctx, walked, 2);
    ctx.fillStyle = colour("ok");
    ctx.fill();
    const posed = steps.filter(({ pose, losses, seen_s }) => pose !== "walk" && seen_s && !losses.length);
    this.discs(
      ctx,
      posed.flatMap(({ last }) => (last ? [last] : [])),
      11,
    );
    paintShape(ctx, null, colour("ok"), 3);
    ctx.beginPath();
    for (const { at } of steps.flatMap(({ losses }) => losses)) {
      if (!at) continue;
      const [x, y] = view.toScreen(at);
      for (const rise of [-8, 8]) {
        ctx.moveTo(x - 8, y - rise);
        ctx.lineTo(x + 8, y + rise);
      }
    }
    paintShape(ctx, null, colour("surface"), 7);
    paintShape(ctx, null, colour("over"), 3.5);
    this.discs(
      ctx,
      this.people.map(({ x, y }) => [x, y]),
      7,
    );
    paintShape(ctx, colour("person"), colour("surface"), 2);
  }
}
