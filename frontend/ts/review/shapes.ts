/** Moving, resizing and picking boxes and polygons. None of this lets a shape leave its picture or lose its area. */

import { between, bounds, clamp, distance, edges, inside } from "../shared/geometry";
import type { Point } from "../shared/types";
import type { Box, Shape } from "./types";

/** For each grip of a box, the side that it moves across and the side that it moves down. */
const BOX_GRIPS = [
  [0, 1],
  [2, 1],
  [2, 3],
  [0, 3],
  [null, 1],
  [2, null],
  [null, 3],
  [0, null],
] as const;
const LEAST_PX = 1;

export const within = ([x, y]: Point, size: Point): Point => [clamp(x, 0, size[0]), clamp(y, 0, size[1])];

const boxArea = ({ box }: Shape): number => (box[2] - box[0]) * (box[3] - box[1]);

export const hasArea = ({ box }: Shape): boolean => box[2] - box[0] >= LEAST_PX && box[3] - box[1] >= LEAST_PX;

export const topCentre = ({ box }: Shape): Point => [(box[0] + box[2]) / 2, box[1]];

export function boxRound(points: Point[]): Box {
  const { min, max } = bounds(points);
  return [...min, ...max];
}

export const withPolygon = (shape: Shape, polygon: Point[]): Shape => ({ ...shape, polygon, box: boxRound(polygon) });

export function corners({ box, polygon }: Shape): Point[] {
  return polygon ?? BOX_GRIPS.slice(0, 4).map(([across, down]): Point => [box[across ?? 0], box[down ?? 0]]);
}

/** The corners, and then the middle of the side that follows each. */
export function grips(shape: Shape): Point[] {
  const outline = corners(shape);
  return [...outline, ...edges(outline).map(({ start, end }) => between(start, end))];
}

export function gripAt(shape: Shape, point: Point, reach: number): number | null {
  // On a small shape the grips would leave nowhere to move it by.
  const { box } = shape;
  if (inside(point, corners(shape))) reach = Math.min(reach, (box[2] - box[0]) / 3, (box[3] - box[1]) / 3);
  const distances = grips(shape).map((grip) => distance(grip, point));
  const nearest = Math.min(...distances);
  return nearest <= reach ? distances.indexOf(nearest) : null;
}

/** The shapes under a point, smallest first. */
export function shapesAt(shapes: Shape[], [x, y]: Point, reach: number): number[] {
  const holds = ({ box, polygon }: Shape) =>
    polygon
      ? inside([x, y], polygon)
      : x >= box[0] - reach && x <= box[2] + reach && y >= box[1] - reach && y <= box[3] + reach;
  return [...shapes.keys()].filter((i) => holds(shapes[i])).sort((a, b) => boxArea(shapes[a]) - boxArea(shapes[b]));
}

export function moved(shape: Shape, by: Point, size: Point): Shape {
  const [x1, y1, x2, y2] = shape.box;
  const [dx, dy] = [clamp(by[0], -x1, size[0] - x2), clamp(by[1], -y1, size[1] - y2)];
  const polygon = shape.polygon?.map(([x, y]): Point => [x + dx, y + dy]);
  return { ...shape, box: [x1 + dx, y1 + dy, x2 + dx, y2 + dy], polygon };
}

/** Pulling the middle of a polygon's side makes a corner there. */
export function pulled(shape: Shape, grip: number, to: Point, size: Point): Shape {
  const point = within(to, size);
  if (shape.polygon) {
    const [polygon, count] = [[...shape.polygon], shape.polygon.length];
    if (grip < count) polygon[grip] = point;
    else polygon.splice(grip - count + 1, 0, point);
    const changed = withPolygon(shape, polygon);
    return hasArea(changed) ? changed : shape;
  }
  const box: Box = [...shape.box];
  for (const [axis, side] of BOX_GRIPS[grip].entries()) {
    if (side === null) continue;
    box[side] =
      side < 2 ? Math.min(point[axis], box[side + 2] - LEAST_PX) : Math.max(point[axis], box[side - 2] + LEAST_PX);
  }
  return { ...shape, box };
}
