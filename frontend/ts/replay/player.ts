/** Moves through the past and shows each moment on a map, with the plan as it was then. */

import type { TwinMap } from "../map/twin-map";
import { errorText, loadPlan } from "../shared/api";
import { clamp } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import type { PlanDocument } from "../shared/types";
import { Reel, SETTLE_S } from "./reel";

const MOST_FRAMES_A_SECOND = 15;
const TICK_MS = 33;
const PATIENCE_MS = 400;

export class Player {
  time = 0;
  speed = 1;
  playing = false;
  state: "loading" | "shown" | "gap" | "failed" = "loading";
  private readonly reel = new Reel();
  private readonly plans = new Map<number, PlanDocument>();
  private version: number | null = null;
  private shown = 0;
  private busy = false;
  private sought = false;
  private tickedAt = performance.now();

  constructor(
    private readonly map: TwinMap,
    private readonly now: () => number,
    private readonly changed: () => void,
  ) {
    setInterval(() => this.tick(), TICK_MS);
  }

  /** The newest second that can be shown. */
  get end(): number {
    return Math.floor(this.now() - SETTLE_S);
  }

  seek(time: number): void {
    this.time = clamp(Math.floor(time), 0, this.end);
    this.sought = true;
    this.changed();
    void this.show();
  }

  setPlaying(playing: boolean): void {
    this.playing = playing;
    if (!playing) this.time = this.sought ? this.time : this.shown;
    if (playing && this.state === "failed") this.seek(this.time);
    this.changed();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.changed();
  }

  private get step_s(): number {
    return this.playing ? Math.ceil(this.speed / MOST_FRAMES_A_SECOND) : 1;
  }

  private get second(): number {
    return Math.floor(this.time / this.step_s) * this.step_s;
  }

  /** Time stands still while a stretch loads, and a tab that slept does not leap ahead. */
  private tick(): void {
    const elapsed_s = Math.min((performance.now() - this.tickedAt) / 1000, 1);
    this.tickedAt = performance.now();
    if (!this.playing || this.busy) return;
    this.time += elapsed_s * this.speed;
    if (this.time > this.end + 1) [this.time, this.speed] = [this.end, 1];
    if (this.second > this.shown) void this.show();
  }

  /** One load at a time: while the user drags, only the latest position is fetched next. */
  private async show(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    const { second, step_s, sought } = this;
    this.sought = false;
    const slow = setTimeout(() => this.map.suspend(gettext("Loading…")), PATIENCE_MS);
    try {
      const frame = await this.reel.frame(second, step_s);
      if (frame || this.version === null) await this.usePlan(second, frame?.plan_version);
      if (frame) this.map.show(frame, sought || this.state !== "shown" ? 0 : (1000 * step_s) / this.speed);
      else this.map.suspend(gettext("There is no replay of this time."));
      this.state = frame ? "shown" : "gap";
      if (this.playing) this.reel.prepareNext(second, step_s);
    } catch (error) {
      this.map.suspend(gettext("%(problem)s Press Play to try again.", { problem: errorText(error) }));
      [this.state, this.playing] = ["failed", false];
    }
    clearTimeout(slow);
    [this.shown, this.busy] = [second, false];
    if (!this.playing && !this.sought) this.time = second;
    this.changed();
    if (this.sought) void this.show();
  }

  private async usePlan(time: number, version = -1): Promise<void> {
    if (version === this.version) return;
    const plan = this.plans.get(version) ?? (await loadPlan(time));
    this.plans.set(plan.version, plan);
    this.version = plan.version;
    this.map.setPlan(plan);
  }

  get settled(): boolean {
    return !this.busy && !this.sought;
  }
}
