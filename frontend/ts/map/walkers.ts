/** People between snapshots: where each is now, which way they face, their stride and their trail. */

import type { Person } from "../shared/types";

export const TRAIL_POINTS = 10;
const TRAIL_STEP_S = 0.4;
const STRIDE_M = 1.5;
/** Slower than this is the tracker's jitter, and turns no one round. */
const WALKING_M_S = 0.3;
const TURN_MS = 140;

export class Walker {
  x: number;
  y: number;
  /** Radians from the x axis. */
  heading = -Math.PI / 2;
  speed_m_s = 0;
  /** From 0 when standing to 1 when walking. */
  gait = 0;
  /** From -1 to 1: how far the left leg is forward. */
  swing = 0;
  /** A colour token. */
  tone = "person";
  /** Pairs of x and y, the newest first. */
  readonly trail = new Float64Array(2 * TRAIL_POINTS);
  private fromX = 0;
  private fromY = 0;
  private toX: number;
  private toY: number;
  private course = this.heading;
  private phase = 0;

  constructor({ x, y }: Person) {
    this.x = this.toX = x;
    this.y = this.toY = y;
    this.leaveTrail(TRAIL_POINTS);
  }

  aim(person: Person, elapsed_s: number): void {
    const vx = person.vx ?? (elapsed_s > 0 ? (person.x - this.toX) / elapsed_s : 0);
    const vy = person.vy ?? (elapsed_s > 0 ? (person.y - this.toY) / elapsed_s : 0);
    this.speed_m_s = Math.hypot(vx, vy);
    if (this.walking) this.course = Math.atan2(vy, vx);
    this.fromX = this.x;
    this.fromY = this.y;
    this.toX = person.x;
    this.toY = person.y;
  }

  get walking(): boolean {
    return this.speed_m_s > WALKING_M_S;
  }

  leaveTrail(steps: number): void {
    this.trail.copyWithin(2 * steps, 0);
    for (let step = 0; step < steps; step++) {
      this.trail[2 * step] = this.x;
      this.trail[2 * step + 1] = this.y;
    }
  }

  /** Moves to `share` of the way, and `ease` of the way to the right heading and gait. */
  advance(share: number, ease: number): void {
    const x = this.fromX + (this.toX - this.fromX) * share;
    const y = this.fromY + (this.toY - this.fromY) * share;
    const turn = this.course - this.heading;
    this.heading += (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI))) * ease;
    this.phase += (2 * Math.PI * Math.sqrt((x - this.x) ** 2 + (y - this.y) ** 2)) / STRIDE_M;
    this.gait += (Number(this.walking) - this.gait) * ease;
    this.swing = Math.sin(this.phase) * this.gait;
    this.x = x;
    this.y = y;
  }
}

export class Walkers {
  byId = new Map<number, Walker>();
  private time = 0;
  private aimedAt = 0;
  private advancedAt = 0;
  private glideMs = 0;

  /** Sets off towards these places, as of this Unix time. With no time to glide, they are there at the next frame. */
  aim(people: Person[], time: number, glideMs: number): void {
    const now = performance.now();
    // A hidden tab gets no frames, and its people must not set off from where they were an hour ago.
    if (this.advancedAt < this.aimedAt) this.advance(now);
    const steps = Math.min(TRAIL_POINTS, Math.floor(time / TRAIL_STEP_S) - Math.floor(this.time / TRAIL_STEP_S));
    const present = new Map<number, Walker>();
    for (const person of people) {
      const walker = this.byId.get(person.id) ?? new Walker(person);
      if (steps > 0) walker.leaveTrail(steps);
      walker.aim(person, time - this.time);
      present.set(person.id, walker);
    }
    this.byId = present;
    this.time = time;
    this.aimedAt = now;
    this.glideMs = glideMs;
  }

  clear(): void {
    this.byId.clear();
  }

  /** Returns whether they are still on their way. */
  advance(now: number): boolean {
    const share = this.glideMs ? Math.min(1, (now - this.aimedAt) / this.glideMs) : 1;
    const ease = this.glideMs ? 1 - Math.exp((this.advancedAt - now) / TURN_MS) : 1;
    this.advancedAt = now;
    for (const walker of this.byId.values()) walker.advance(share, ease);
    return share < 1 && this.byId.size > 0;
  }
}
