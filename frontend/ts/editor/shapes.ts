/** The geometry that only editing needs. */

import { edges } from "../shared/geometry";
import type { Point, Segment } from "../shared/types";

export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const samePoint = (a: Point, b: Point): boolean => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) < 0.002;

/** Degrees anticlockwise from the x axis. */
export const heading = (from: Point, to: Point): number =>
  (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;

export function turned(point: Point, degrees: number, about: Point = [0, 0]): Point {
  const [x, y] = minus(point, about);
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [about[0] + x * cos - y * sin, about[1] + x * sin + y * cos];
}

export const towards = (from: Point, length: number, degrees: number): Point =>
  turned([from[0] + length, from[1]], degrees, from);

export const rectangle = (a: Point, b: Point): Point[] => [a, [b[0], a[1]], b, [a[0], b[1]]];

/** How far a four-cornered outline is turned from the axes, so that its width and depth are its own. */
export function tilt(polygon: Point[]): number {
  const degrees = polygon.length === 4 ? heading(polygon[0], polygon[1]) : 0;
  return degrees - 90 * Math.round(degrees / 90);
}

export function isClockwise(polygon: Point[]): boolean {
  return edges(polygon).reduce((sum, { start, end }) => sum + (end[0] - start[0]) * (end[1] + start[1]), 0) > 0;
}

function side({ start, end }: Segment, [x, y]: Point): number {
  return Math.sign((end[0] - start[0]) * (y - start[1]) - (end[1] - start[1]) * (x - start[0]));
}

export function crossesItself(polygon: Point[]): boolean {
  const sides = edges(polygon);
  return sides.some((a, at) =>
    sides.slice(at + 2).some((b) => side(a, b.start) * side(a, b.end) < 0 && side(b, a.start) * side(b, a.end) < 0),
  );
}
