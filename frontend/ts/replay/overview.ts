/** The stretch of time that the timeline shows, and what happened in it. */

import { api, errorText, workshopApi } from "../shared/api";

export type Span = [number, number];

export interface Mark {
  id: number;
  title: string;
  measure: string;
  fault: boolean;
  opened: number;
  closed: number | null;
}

export interface Happenings {
  start: number;
  end: number;
  step_s: number;
  people: (number | null)[];
  recorded: Span[];
  partial: Span[];
  locked: Span[];
  alarms: Mark[];
  earlier: number | null;
  later: number | null;
  earlier_alarm: number | null;
  later_alarm: number | null;
}

const REFRESH_MS = 10_000;

export class Overview {
  start = 0;
  length_s = 3600;
  happenings: Happenings | null = null;
  /** The server's time when they were asked for. */
  asOf = 0;
  problem = "";
  private loading: AbortController | null = null;

  constructor(
    private readonly now: () => number,
    private readonly changed: () => void,
  ) {
    setInterval(
      () => (this.problem || this.end > this.asOf) && !this.loading && !document.hidden && void this.load(),
      REFRESH_MS,
    );
  }

  get end(): number {
    return this.start + this.length_s;
  }

  /** Brings a time into view, if it is not. */
  follow(time: number): void {
    if (time < this.start || time >= this.end) this.centre(time);
  }

  centre(time: number, length_s = this.length_s): void {
    this.length_s = length_s;
    this.start = Math.max(0, Math.ceil(Math.min(time - length_s / 2, this.now() - length_s * 0.95) / 60) * 60);
    void this.load();
  }

  async load(): Promise<void> {
    this.loading?.abort();
    this.loading = new AbortController();
    const { signal } = this.loading;
    try {
      const asked = this.now();
      this.happenings = await api(workshopApi(`history/timeline/?start=${this.start}&end=${this.end}`), { signal });
      [this.asOf, this.problem] = [asked, ""];
    } catch (error) {
      if (signal.aborted) return;
      this.problem = errorText(error);
    }
    this.loading = null;
    this.changed();
  }

  /** What is known of the stretch in view, rather than of the one before it. */
  get current(): Happenings | null {
    return this.happenings?.start === this.start && this.happenings.end === this.end ? this.happenings : null;
  }

  alarmBefore(time: number): number | null {
    return (
      this.openings()
        .filter((opened) => opened < time)
        .at(-1) ?? null
    );
  }

  alarmAfter(time: number): number | null {
    return this.openings().find((opened) => opened > time) ?? null;
  }

  /** The nearest recorded second: later if there is one, else earlier. */
  pastGap(time: number): number | null {
    if (!this.current) return null;
    const { recorded, earlier, later } = this.current;
    const last = recorded.at(-1);
    return recorded.find(([start]) => start > time)?.[0] ?? later ?? (last ? last[1] - 1 : earlier);
  }

  private openings(): number[] {
    if (!this.current) return [];
    const { earlier_alarm, alarms, later_alarm } = this.current;
    const times = [earlier_alarm, ...alarms.map((alarm) => alarm.opened), later_alarm];
    return times
      .filter((time) => time !== null)
      .map(Math.floor)
      .sort((a, b) => a - b);
  }
}
