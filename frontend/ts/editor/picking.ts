/** What lies under the pointer, and where a point snaps to. */

import { area, type Bounds, clamp, distance, edges, inside, nearestOnSegment } from "../shared/geometry";
import type { Point, Segment } from "../shared/types";
import {
  type Drawing,
  type Item,
  itemAt,
  items,
  LISTS,
  type Part,
  pointsOf,
  type Ref,
  refsOf,
  toMillimetre,
} from "./drawing";

const TOP_FIRST: Part[] = ["workstations", "doors", "lines", "walls", "machines", "zones", "floor"];
const GRID_STEPS_M = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 5, 10, 50];

export interface Snap {
  point: Point;
  to: "corner" | "edge" | "grid" | "nothing";
  /** The points that it lines up with. */
  guides: Point[];
}

function outline(item: Item): Segment[] {
  const points = pointsOf(item);
  return item.polygon ? edges(points) : [{ start: points[0], end: points[points.length - 1] }];
}

function touches(item: Item, point: Point, reach: number): boolean {
  const within = reach + (item.thickness_m ?? 0) / 2;
  return outline(item).some(({ start, end }) => distance(point, nearestOnSegment(point, start, end)) <= within);
}

/** Topmost first; among areas, the smallest first, so that none is out of reach beneath another. */
export function pick(drawing: Drawing, point: Point, reach: number): Ref[] {
  const size = (ref: Ref) => area(pointsOf(itemAt(drawing, ref)));
  return TOP_FIRST.flatMap((part) =>
    items(drawing, part)
      .flatMap((item, index) => {
        const covers = part !== "floor" && item.polygon && inside(point, item.polygon);
        return covers || touches(item, point, reach) ? [{ part, index }] : [];
      })
      .sort((a, b) => size(a) - size(b)),
  );
}

export function pickWithin(drawing: Drawing, { min, max }: Bounds): Ref[] {
  const within = ([x, y]: Point) => x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1];
  return refsOf(drawing, ["floor", ...LISTS]).filter((ref) => pointsOf(itemAt(drawing, ref)).every(within));
}

/** A round step that is a few pixels long at this scale. */
export const gridStep = (scale: number): number => GRID_STEPS_M.find((step) => step * scale >= 5) ?? 100;

export interface SnapScene {
  drawing: Drawing;
  scale: number;
  reach: number;
  /** Corners just placed, or next to the one being moved. */
  neighbours?: Point[];
  moving?: Set<Item>;
}

/** To a corner; else in line with a neighbour, onto an edge, or both; else to the grid. */
export function snap(point: Point, { drawing, scale, reach, neighbours = [], moving }: SnapScene): Snap {
  const near: Segment[] = [];
  for (const part of TOP_FIRST) {
    for (const item of items(drawing, part)) {
      if (moving?.has(item) || (part === "floor" && [...(moving ?? [])].some((each) => each.polygon === item.polygon)))
        continue;
      for (const edge of outline(item)) {
        if (distance(point, nearestOnSegment(point, edge.start, edge.end)) <= reach) near.push(edge);
      }
    }
  }
  const corner = nearest(point, [...neighbours, ...near.flatMap(({ start, end }) => [start, end])], reach);
  if (corner) return { point: corner, to: "corner", guides: [] };

  const step = gridStep(scale);
  const lined = [0, 1].map((axis) => neighbours.findLast((each) => Math.abs(each[axis] - point[axis]) <= reach));
  const onGrid = point.map((value, axis) => lined[axis]?.[axis] ?? Math.round(value / step) * step) as Point;
  const onEdge = nearest(
    point,
    near.map((edge) => ontoEdge(onGrid, edge)),
    2 * reach,
  );
  const [x, y] = onEdge ?? onGrid;
  const guides = lined.filter((each, axis): each is Point => !!each && Math.abs(each[axis] - [x, y][axis]) < 0.001);
  return { point: [toMillimetre(x), toMillimetre(y)], to: onEdge ? "edge" : "grid", guides };
}

/** Slides along one axis only, which keeps the other coordinate round, or in line with its neighbour. */
function ontoEdge(point: Point, { start, end }: Segment): Point {
  const kept = Math.abs(end[0] - start[0]) > Math.abs(end[1] - start[1]) ? 0 : 1;
  const share = clamp((point[kept] - start[kept]) / (end[kept] - start[kept] || 1), 0, 1);
  return [start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share];
}

export function nearest(point: Point, candidates: Point[], reach: number): Point | null {
  let best: Point | null = null;
  for (const candidate of candidates) {
    if (distance(point, candidate) <= (best ? distance(point, best) : reach)) best = candidate;
  }
  return best;
}
