/** Plane geometry for drawing and picking. */

import type { Door, Point, Segment, Wall } from "./types";

export interface Bounds {
  min: Point;
  max: Point;
}

export function bounds(points: Iterable<Point>): Bounds {
  const min: Point = [Infinity, Infinity];
  const max: Point = [-Infinity, -Infinity];
  for (const [x, y] of points) {
    min[0] = Math.min(min[0], x);
    min[1] = Math.min(min[1], y);
    max[0] = Math.max(max[0], x);
    max[1] = Math.max(max[1], y);
  }
  return { min, max };
}

export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Where the bounds cross, the lower one holds. */
export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export function between(a: Point, b: Point, share = 0.5): Point {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
}

export function edges(polygon: Point[]): Segment[] {
  return polygon.map((start, index) => ({ start, end: polygon[(index + 1) % polygon.length] }));
}

export function area(polygon: Point[]): number {
  const [x, y] = polygon[0];
  let twice = 0;
  for (const { start, end } of edges(polygon)) twice += (start[0] - x) * (end[1] - y) - (end[0] - x) * (start[1] - y);
  return Math.abs(twice) / 2;
}

/** The x of each place where the polygon's outline crosses the level y, from left to right. */
export function crossings(polygon: Point[], y: number): number[] {
  return edges(polygon)
    .filter(({ start, end }) => start[1] > y !== end[1] > y)
    .map(({ start, end }) => between(start, end, (y - start[1]) / (end[1] - start[1]))[0])
    .sort((a, b) => a - b);
}

export function inside([x, y]: Point, polygon: Point[]): boolean {
  let within = false;
  let before = polygon[polygon.length - 1];
  for (const corner of polygon) {
    const share = (y - before[1]) / (corner[1] - before[1]);
    if (before[1] > y !== corner[1] > y && before[0] + (corner[0] - before[0]) * share > x) within = !within;
    before = corner;
  }
  return within;
}

/** A point well inside the polygon, even a concave one: the middle of its widest span at half height. */
export function labelPoint(polygon: Point[]): Point {
  const { min, max } = bounds(polygon);
  const [x, y] = between(min, max);
  const xs = crossings(polygon, y);
  let widest = 0;
  for (let i = 2; i < xs.length; i += 2) if (xs[i + 1] - xs[i] > xs[widest + 1] - xs[widest]) widest = i;
  return [xs.length ? (xs[widest] + xs[widest + 1]) / 2 : x, y];
}

/** Where the point falls along the line through start (0) and end (1). */
function along([x, y]: Point, start: Point, end: Point): number {
  const dx = end[0] - start[0];
  const dy = end[1] - start[1];
  return ((x - start[0]) * dx + (y - start[1]) * dy) / (dx * dx + dy * dy || 1);
}

export function nearestOnSegment(point: Point, start: Point, end: Point): Point {
  return between(start, end, clamp(along(point, start, end), 0, 1));
}

const DOOR_REACH_M = 0.25;

/** The stretch of a wall, as shares of its length, that a door lying along it opens. */
function opening(wall: Wall, door: Door): [number, number] | null {
  const shares: number[] = [];
  for (const end of [door.start, door.end]) {
    const share = along(end, wall.start, wall.end);
    if (distance(end, between(wall.start, wall.end, share)) > wall.thickness_m / 2 + DOOR_REACH_M) return null;
    shares.push(clamp(share, 0, 1));
  }
  return shares[0] === shares[1] ? null : [Math.min(...shares), Math.max(...shares)];
}

/** What stands of the walls once the doors are cut out of them. */
export function standingWalls(walls: Wall[], doors: Door[]): Wall[] {
  return walls.flatMap((wall) => {
    const gaps = doors.map((door) => opening(wall, door)).filter((gap) => gap !== null);
    const pieces: Wall[] = [];
    let from = 0;
    for (const [opens, closes] of [...gaps.sort((a, b) => a[0] - b[0]), [1, 1]]) {
      if (opens > from) {
        pieces.push({ ...wall, start: between(wall.start, wall.end, from), end: between(wall.start, wall.end, opens) });
      }
      from = Math.max(from, closes);
    }
    return pieces;
  });
}
