/** Heat maps: a grid of values over the floor, as a picture. */

import type { Point } from "./types";
import type { Viewport } from "./viewport";

export interface Heat {
  /** The grid's corner of lowest x and y. */
  origin: Point;
  cell_m: number;
  columns: number;
  rows: number;
  /** Row by row, from the lowest y. */
  values: ArrayLike<number>;
  /** The value shown hottest; by default the largest. */
  max?: number;
}

/** Red, green, blue and opacity from cold to hot, as in the stylesheet's `.heat-scale`. */
const RAMP = [
  [56, 130, 246, 0],
  [45, 200, 215, 130],
  [250, 215, 70, 175],
  [249, 130, 40, 200],
  [225, 30, 70, 220],
];

/** One pixel a cell, north up. */
export function heatPicture(heat: Heat, canvas = document.createElement("canvas")): HTMLCanvasElement {
  const { columns, rows, values } = heat;
  const max = heat.max ?? Array.from(values).reduce((a, b) => Math.max(a, b), 0);
  const image = new ImageData(columns, rows);
  for (let cell = 0; cell < columns * rows; cell++) {
    if (!(values[cell] > 0)) continue;
    const level = Math.min(0.999, values[cell] / max) * (RAMP.length - 1);
    const step = Math.floor(level);
    const pixel = 4 * ((rows - 1 - Math.floor(cell / columns)) * columns + (cell % columns));
    for (let channel = 0; channel < 4; channel++) {
      image.data[pixel + channel] =
        RAMP[step][channel] + (RAMP[step + 1][channel] - RAMP[step][channel]) * (level - step);
    }
  }
  canvas.width = columns;
  canvas.height = rows;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

export function paintHeat(
  ctx: CanvasRenderingContext2D,
  view: Viewport,
  heat: Heat,
  picture = heatPicture(heat),
): void {
  const size: Point = [heat.columns * heat.cell_m, heat.rows * heat.cell_m];
  view.drawImage(ctx, picture, [heat.origin[0], heat.origin[1] + size[1]], size);
}
