/** Stored snapshots, fetched a stretch at a time and ahead of need. */

import { api, workshopApi } from "../shared/api";
import type { Snapshot } from "../shared/types";

const FRAMES = 60;
const MOST_STRETCHES = 12;
/** The server stores each second within this time. */
export const SETTLE_S = 5;

interface Stretch {
  frames: Map<number, Snapshot>;
  /** From here on, a missing second may only not have been stored yet. */
  settledUntil: number;
}

export class Reel {
  private readonly stretches = new Map<string, Promise<Stretch>>();

  /** The snapshot of a second that is a multiple of the step, or null if it was not recorded. */
  async frame(second: number, step_s: number): Promise<Snapshot | null> {
    let stretch = await this.stretch(second, step_s);
    if (!stretch.frames.has(second) && second >= stretch.settledUntil)
      stretch = await this.stretch(second, step_s, true);
    return stretch.frames.get(second) ?? null;
  }

  /** A failure shows when the stretch is needed, and it is asked for again. */
  prepareNext(second: number, step_s: number): void {
    this.stretch(second + (FRAMES * step_s) / 2, step_s).catch(() => {});
  }

  private stretch(second: number, step_s: number, afresh = false): Promise<Stretch> {
    const start = second - (second % (FRAMES * step_s));
    const query = `start=${start}&count=${FRAMES}&step_s=${step_s}`;
    const stretch = (!afresh && this.stretches.get(query)) || this.load(query);
    this.stretches.delete(query);
    this.stretches.set(query, stretch);
    for (const oldest of [...this.stretches.keys()].slice(0, -MOST_STRETCHES)) this.stretches.delete(oldest);
    return stretch;
  }

  private async load(query: string): Promise<Stretch> {
    try {
      const call = { signal: AbortSignal.timeout(30_000) };
      const { now, frames } = await api<{ now: number; frames: Snapshot[] }>(
        workshopApi(`history/frames/?${query}`),
        call,
      );
      return { frames: new Map(frames.map((frame) => [frame.time, frame])), settledUntil: now - SETTLE_S };
    } catch (error) {
      this.stretches.delete(query);
      throw error;
    }
  }
}
