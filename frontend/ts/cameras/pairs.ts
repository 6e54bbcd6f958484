/** The spots that someone matches between a camera's picture and the plan, with undo. */

import type { Point } from "../shared/types";

export type Side = "pixel" | "floor";

/** One side is missing while the pair is being made. */
export type Pair = Partial<Record<Side, Point>>;

export class Pairs {
  all: Pair[] = [];
  selected: number | null = null;
  private past: Pair[][] = [];
  private future: Pair[][] = [];

  /** `settled` is false during a drag. */
  constructor(private readonly changed: (settled: boolean) => void) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Only the last pair can lack a side, so these keep their numbers. */
  get whole(): Required<Pair>[] {
    return this.all.filter((pair): pair is Required<Pair> => Boolean(pair.pixel && pair.floor));
  }

  /** The side on which the last pair still wants its spot. */
  get awaited(): Side | null {
    const last = this.all.at(-1);
    if (!last || (last.pixel && last.floor)) return null;
    return last.pixel ? "floor" : "pixel";
  }

  /** Begins a pair, completes the last one, or moves its only spot. */
  place(side: Side, point: Point): void {
    this.remember();
    if (!this.awaited) this.all.push({});
    this.move(this.all.length - 1, side, point);
  }

  move(index: number, side: Side, point: Point, settled = true): void {
    this.all[index] = { ...this.all[index], [side]: point };
    this.selected = index;
    this.changed(settled);
  }

  remove(index: number): void {
    this.remember();
    this.restore(this.all.filter((_, at) => at !== index));
  }

  clear(): void {
    this.remember();
    this.restore([]);
  }

  /** For a picture of another resolution. */
  rescale([across, down]: Point): void {
    const scaled = (pairs: Pair[]): Pair[] =>
      pairs.map((pair) => (pair.pixel ? { ...pair, pixel: [pair.pixel[0] * across, pair.pixel[1] * down] } : pair));
    this.past = this.past.map(scaled);
    this.future = this.future.map(scaled);
    this.all = scaled(this.all);
  }

  /** Call before a change that undo should take back. */
  remember(): void {
    this.past.push([...this.all]);
    this.future = [];
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  private travel(from: Pair[][], to: Pair[][]): void {
    const pairs = from.pop();
    if (!pairs) return;
    to.push(this.all);
    this.restore(pairs);
  }

  private restore(pairs: Pair[]): void {
    this.all = pairs;
    this.selected = null;
    this.changed(true);
  }
}
