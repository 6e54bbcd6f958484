/** The alarm's sound in this browser. Browsers allow sound only once someone has used the page. */

import type { OpenAlarm } from "../shared/types";

export type SoundState = "on" | "off" | "blocked";

const OFF = "alarm-sound-off";
const SILENCED = "alarms-silenced";
const EVERY_MS = 3000;
const URGENT_HZ = [988, 740, 988, 740];
const FAULT_HZ = [523, 392];
const NOTE_S = 0.22;
const URGENT = ["max_people", "density", "no_entry", "lone_working", "stay", "crowd", "step_forbidden"];

/** An alarm that was silenced sounds again when it escalates. */
const mark = (alarm: OpenAlarm): string => `${alarm.key}${alarm.escalated ? "!" : ""}`;

export class Siren {
  private readonly audio = new AudioContext();
  private alarms: OpenAlarm[] = [];
  private playedAt = -EVERY_MS;

  constructor(private readonly changed: () => void) {
    this.audio.onstatechange = changed;
    window.addEventListener("storage", changed);
    for (const gesture of ["click", "keyup"]) document.addEventListener(gesture, () => void this.audio.resume());
    setInterval(() => this.sound(), 500);
  }

  get state(): SoundState {
    return localStorage.getItem(OFF) ? "off" : this.audio.state === "running" ? "on" : "blocked";
  }

  get sounding(): boolean {
    return this.state === "on" && this.due().length > 0;
  }

  /** Also sounds from here, because a tab in the background gets its snapshots but hardly any timers. */
  follow(alarms: OpenAlarm[]): void {
    this.alarms = alarms;
    this.sound();
  }

  silence(): void {
    localStorage.setItem(SILENCED, this.alarms.map(mark).join(" "));
    this.changed();
  }

  /** Turning it on plays a note, so that the speakers can be checked. */
  toggle(): void {
    if (this.state === "on") {
      localStorage.setItem(OFF, "1");
    } else {
      localStorage.removeItem(OFF);
      void this.audio.resume().then(() => this.play(URGENT_HZ.slice(0, 1)));
    }
    this.changed();
  }

  private due(): OpenAlarm[] {
    const waiting = this.alarms.filter((alarm) => !alarm.acknowledged);
    const silenced = waiting.length ? (localStorage.getItem(SILENCED)?.split(" ") ?? []) : [];
    return waiting.filter((alarm) => !silenced.includes(mark(alarm)));
  }

  private sound(): void {
    if (performance.now() - this.playedAt < EVERY_MS || !this.sounding) return;
    this.playedAt = performance.now();
    this.play(this.due().some((alarm) => URGENT.includes(alarm.kind)) ? URGENT_HZ : FAULT_HZ);
  }

  private play(notes: number[]): void {
    for (const [index, frequency] of notes.entries()) {
      const start = this.audio.currentTime + index * NOTE_S;
      const tone = new OscillatorNode(this.audio, { type: "triangle", frequency });
      const level = new GainNode(this.audio, { gain: 0 });
      level.gain
        .setValueAtTime(0, start)
        .linearRampToValueAtTime(0.5, start + 0.02)
        .linearRampToValueAtTime(0, start + NOTE_S);
      tone.connect(level).connect(this.audio.destination);
      tone.onended = () => level.disconnect();
      tone.start(start);
      tone.stop(start + NOTE_S);
    }
  }
}
