import { area, distance, inside } from "../shared/geometry";
import type { Point } from "../shared/types";
import type { Renderer, Scene, Thing } from "./scene";

const REACH_PX = 14;

/** What a click means: the nearest person, else a machine, else the smallest zone there. */
export function thingAt(scene: Scene, renderer: Renderer, floor: Point | null, screen: Point): Thing | null {
  let nearest: Thing | null = null;
  let reach = REACH_PX;
  for (const [id, { x, y }] of scene.walkers.byId) {
    for (const z of [0.3, 0.9, 1.5, 2]) {
      const point = renderer.project(x, y, z);
      if (!point || distance(point, screen) >= reach) continue;
      reach = distance(point, screen);
      nearest = { kind: "person", key: String(id) };
    }
  }
  if (nearest || !floor) return nearest;
  const machine = scene.plan.machines.find(({ polygon }) => inside(floor, polygon));
  if (machine) return { kind: "machine", key: machine.slug };
  const zones = scene.plan.zones.filter(({ polygon }) => scene.layers.zones && inside(floor, polygon));
  const [zone] = zones.sort((a, b) => area(a.polygon) - area(b.polygon));
  return zone ? { kind: "zone", key: zone.slug } : null;
}
