/** How thickly people stand, in people/m², as a heat map. */

import { bounds } from "../shared/geometry";
import type { Heat } from "../shared/heat";
import type { Person, Point } from "../shared/types";

/** Shown hottest: about five people within a couple of paces of each other. */
const HOTTEST_PER_M2 = 0.4;
const SPREAD_M = 1.2;
const MOST_CELLS = 240;

export function emptyHeat(floor: Point[]): Heat {
  const { min, max } = bounds(floor);
  const [width, depth] = [max[0] - min[0], max[1] - min[1]];
  const cell_m = Math.max(0.4, width / MOST_CELLS, depth / MOST_CELLS);
  const columns = Math.max(1, Math.ceil(width / cell_m));
  const rows = Math.max(1, Math.ceil(depth / cell_m));
  return { origin: min, cell_m, columns, rows, values: new Float32Array(columns * rows), max: HOTTEST_PER_M2 };
}

/** Spreads each person over the grid as a Gaussian whose volume is one. */
export function measureDensity(heat: Heat, people: Person[]): void {
  const { origin, cell_m, columns, rows } = heat;
  const values = (heat.values as Float32Array).fill(0);
  const sigma = Math.max(SPREAD_M / cell_m, 0.7);
  const reach = Math.ceil(3 * sigma);
  const peak = 1 / (2 * Math.PI * (sigma * cell_m) ** 2);
  const across = new Float32Array(columns);
  const weight = (cells: number) => Math.exp(-(cells * cells) / (2 * sigma * sigma));
  for (const person of people) {
    const x = (person.x - origin[0]) / cell_m - 0.5;
    const y = (person.y - origin[1]) / cell_m - 0.5;
    const [left, right] = [Math.max(0, Math.round(x) - reach), Math.min(columns - 1, Math.round(x) + reach)];
    for (let column = left; column <= right; column++) across[column] = weight(column - x);
    for (let row = Math.max(0, Math.round(y) - reach); row <= Math.min(rows - 1, Math.round(y) + reach); row++) {
      const level = peak * weight(row - y);
      for (let column = left; column <= right; column++) values[row * columns + column] += level * across[column];
    }
  }
}
