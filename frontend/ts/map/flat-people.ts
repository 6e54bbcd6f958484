/** People from above: a dot, which comes to a point ahead of someone who walks. All of one colour make one path. */

import { paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Viewport } from "../shared/viewport";
import type { Scene } from "./scene";
import { TRAIL_POINTS, type Walker } from "./walkers";

const BODY_M = 0.27;
const TRAIL_BANDS = [
  { from: 0, to: 2, alpha: 0.45, width: 0.8 },
  { from: 2, to: 5, alpha: 0.26, width: 0.6 },
  { from: 5, to: TRAIL_POINTS - 1, alpha: 0.12, width: 0.4 },
];
/** Someone who stands still leaves no trail worth the drawing. */
const SHORTEST_TRAIL_M = 0.4;

export function paintPeople(ctx: CanvasRenderingContext2D, view: Viewport, scene: Scene): void {
  const { scale } = view;
  const [left, top] = view.toScreen([0, 0]);
  const radius = Math.max(Math.min(5.5, view.width / 130), BODY_M * scale);
  const byTone = new Map<string, Walker[]>();
  for (const walker of scene.walkers.byId.values()) {
    if (!byTone.get(walker.tone)?.push(walker)) byTone.set(walker.tone, [walker]);
  }

  for (const crowd of scene.snapshot?.crowds ?? []) {
    ctx.beginPath();
    ctx.arc(left + crowd.x * scale, top - crowd.y * scale, crowd.radius_m * scale, 0, 2 * Math.PI);
    paintShape(ctx, colour("over", 0.18), colour("over"), 2, [4, 4]);
  }

  ctx.lineJoin = "bevel";
  for (const [tone, walkers] of scene.layers.trails ? byTone : []) {
    const moving = walkers.filter(
      ({ x, y, trail }) =>
        Math.abs(x - trail[2 * TRAIL_POINTS - 2]) + Math.abs(y - trail[2 * TRAIL_POINTS - 1]) > SHORTEST_TRAIL_M,
    );
    for (const { from, to, alpha, width } of TRAIL_BANDS) {
      ctx.beginPath();
      for (const { x, y, trail } of moving) {
        ctx.moveTo(left + (from ? trail[2 * from] : x) * scale, top - (from ? trail[2 * from + 1] : y) * scale);
        for (let i = from && from + 1; i <= to; i++)
          ctx.lineTo(left + trail[2 * i] * scale, top - trail[2 * i + 1] * scale);
      }
      paintShape(ctx, null, colour(tone, alpha), radius * width);
    }
  }

  for (const [tone, walkers] of byTone) {
    ctx.beginPath();
    for (const walker of walkers) {
      const x = left + walker.x * scale;
      const y = top - walker.y * scale;
      const angle = -walker.heading;
      const nose = radius * (1 + 0.7 * walker.gait);
      const tangent = Math.max(0.01, Math.acos(radius / nose));
      const [noseX, noseY] = [x + nose * Math.cos(angle), y + nose * Math.sin(angle)];
      ctx.moveTo(noseX, noseY);
      ctx.arc(x, y, radius, angle + tangent, angle - tangent);
      ctx.lineTo(noseX, noseY);
    }
    paintShape(ctx, null, colour(tone, 0.2), radius * 1.2);
    paintShape(ctx, colour(tone), colour("floor"), 1.25);
  }
}
