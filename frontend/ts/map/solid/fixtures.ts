/** Machines, benches and racks. Each fills the outline and height that the plan gives it. */

import type { Color } from "three";
import { between, distance, edges, labelPoint } from "../../shared/geometry";
import type { Machine, Point } from "../../shared/types";
import { type Builder, tint } from "./shapes";

const SHELF_M = 1.1;
const BAY_M = 2.4;
/** An outline with more corners than this is a curve, and gets no legs or insets. */
const SIMPLE_CORNERS = 8;

function inset(polygon: Point[], by_m: number): Point[] {
  const middle = labelPoint(polygon);
  return polygon.map((corner) => between(corner, middle, Math.min(0.45, by_m / (distance(corner, middle) || 1))));
}

function posts(solid: Builder, polygon: Point[], height_m: number, color: Color): void {
  for (const { start, end } of edges(polygon)) {
    const bays = Math.min(40, Math.ceil(distance(start, end) / BAY_M));
    for (let bay = 0; bay < bays; bay++) {
      const [x, y] = between(start, end, bay / bays);
      const post: Point[] = [
        [x - 0.06, y - 0.06],
        [x + 0.06, y - 0.06],
        [x + 0.06, y + 0.06],
        [x - 0.06, y + 0.06],
      ];
      solid.prism(post, 0, height_m, color);
    }
  }
}

/** Returns what adds one fixture, in the present theme's colours. */
export function fixtureBuilder(solid: Builder, lines: Builder): (machine: Machine) => void {
  const colours = { machine: tint("machine"), bench: tint("bench"), rack: tint("rack") };
  const frame = tint("wall");
  return ({ polygon, height_m, kind }) => {
    const color = colours[kind];
    if (polygon.length > SIMPLE_CORNERS) {
      solid.prism(polygon, 0, height_m, color);
    } else if (kind === "bench") {
      solid.prism(polygon, height_m * 0.88, height_m, color);
      posts(solid, inset(polygon, 0.15), height_m * 0.88, frame);
    } else if (kind === "rack") {
      const shelves = Math.max(1, Math.round(height_m / SHELF_M));
      for (let shelf = 0; shelf <= shelves; shelf++) {
        const z = 0.12 + ((height_m - 0.12) * shelf) / shelves;
        solid.prism(polygon, z - 0.1, z, color);
        if (shelf < shelves) solid.prism(inset(polygon, 0.3), z, z + (0.6 * height_m) / shelves, colours.bench);
      }
      posts(solid, polygon, height_m, frame);
    } else {
      const dark = color.clone().multiplyScalar(0.55);
      solid.prism(polygon, 0, height_m * 0.1, dark);
      solid.prism(inset(polygon, 0.08), height_m * 0.1, height_m * 0.62, color);
      solid.prism(inset(polygon, 0.16), height_m * 0.62, height_m * 0.7, dark);
      solid.prism(inset(polygon, 0.08), height_m * 0.7, height_m * 0.9, color);
      solid.prism(inset(polygon, 0.55), height_m * 0.9, height_m, color.clone().lerp(frame, 0.3));
      lines.loop(inset(polygon, 0.08), height_m * 0.9, frame, 0.9);
    }
  };
}
