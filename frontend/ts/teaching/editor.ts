/** Marking what is done in a clip, by mouse, touch or keyboard. */

import { update } from "../map/rows";
import { el, fill, find, icon } from "../shared/dom";
import { clamp } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { typed } from "../shared/numbers";
import { facts, tenths, tinted } from "../workstations/facts";
import { secondsText } from "../workstations/timeline";
import { type Mark, Marks } from "./marks";
import { Track } from "./track";

const NUDGE_S = 0.1;
const ZOOM = 1.6;
const KEYED_ACTIONS = 9;

export class ClipEditor {
  readonly marks: Marks;
  readonly video = find("#video", HTMLVideoElement);
  private readonly track: Track;
  private readonly form = find("#chosen", HTMLFormElement);
  private readonly pads = new Map<string | null, HTMLElement>();
  /** An action that was begun, and runs to wherever the clip is now. */
  private begun: Mark | null = null;

  constructor(url: string, clip: { seconds: number; marks: Mark[]; revision: number }) {
    this.marks = new Marks(url, clip.seconds, clip.marks, clip.revision, () => this.draw());
    this.track = new Track(find("#track", HTMLElement), this.marks, (time) => this.seek(time));
    this.track.action = facts.classes.actions[0] ?? "";
    this.makePads();
    this.wire();
    this.draw();
  }

  /** Ends the action that is running, and begins this one, if any. */
  begin(action: string | null): void {
    const [{ begun }, time] = [this, this.video.currentTime];
    this.begun = action === null ? null : { action, start: time, end: time };
    this.track.action = action ?? this.track.action;
    if (begun) this.marks.put({ ...begun, end: time });
    this.draw();
  }

  private makePads(): void {
    for (const [place, action] of [...facts.classes.actions, null].entries()) {
      const key = action === null ? "0" : place < KEYED_ACTIONS && String(place + 1);
      const hint = key && el("kbd", { "aria-hidden": "true" }, key);
      const pad = el("button", { "aria-keyshortcuts": key }, hint, action ?? gettext("Idle"));
      pad.onclick = () => this.begin(action);
      this.pads.set(action, action === null ? pad : tinted(pad, action));
    }
    document.querySelector("#pads")?.append(...this.pads.values());
    const options = facts.classes.actions.map((name) => el("option", { value: name }, name));
    fill(find("select", HTMLSelectElement, this.form), ...options);
  }

  private wire(): void {
    const { video, marks, track } = this;
    const clicks = {
      play: () => this.playOrPause(),
      video: () => this.playOrPause(),
      back: () => this.nudge(-NUDGE_S),
      forward: () => this.nudge(NUDGE_S),
      undo: () => this.undo(),
      remove: () => marks.remove(),
      "zoom-in": () => track.zoomBy(ZOOM),
      "zoom-out": () => track.zoomBy(1 / ZOOM),
    };
    for (const [id, act] of Object.entries(clicks)) find(`#${id}`, HTMLElement).onclick = act;
    const speed = find("#speed", HTMLSelectElement);
    speed.onchange = () => {
      video.playbackRate = Number(speed.value);
    };
    const frame = () => {
      this.showTime();
      if (!video.paused) requestAnimationFrame(frame);
    };
    video.onplay = video.onpause = video.onseeked = frame;
    video.onended = () => this.begin(null);
    this.form.onchange = () => this.takeForm();
    this.form.onsubmit = (event) => event.preventDefault();
    document.addEventListener("keydown", (event) => this.key(event));
    addEventListener("beforeunload", (event) => marks.unsaved && event.preventDefault());
  }

  private key(event: KeyboardEvent): void {
    const target = event.target as Element;
    const pressesButton =
      event.key === " " && target.matches("button:not(#pads *, #marks *), summary, [type=checkbox]");
    if (target.matches("input:not([type=checkbox]), select") || pressesButton || event.altKey) return;
    const { chosen } = this.marks;
    const [time, stepS] = [this.video.currentTime, event.shiftKey ? 1 : NUDGE_S];
    const plain: Record<string, () => unknown> = {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.nudge(-stepS),
      ArrowRight: () => this.nudge(stepS),
      Home: () => this.seek(0),
      End: () => this.seek(this.marks.seconds),
      Delete: () => this.marks.remove(),
      Backspace: () => this.marks.remove(),
      "[": () => chosen && this.marks.put({ ...chosen, start: time }, chosen),
      "]": () => chosen && this.marks.put({ ...chosen, end: time }, chosen),
    };
    for (const [action, pad] of this.pads) plain[pad.ariaKeyShortcuts ?? ""] = () => this.begin(action);
    const act = event.ctrlKey || event.metaKey ? event.key === "z" && (() => this.undo()) : plain[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  private undo(): void {
    if (!this.begun) this.marks.undo();
    this.begun = null;
    this.draw();
  }

  private playOrPause(): void {
    // A pause that overtakes the start rejects it, which is no fault.
    if (this.video.paused) this.video.play().catch(() => {});
    else this.video.pause();
  }

  private nudge(seconds: number): void {
    this.seek(this.video.currentTime + seconds);
  }

  private seek(time: number): void {
    this.video.pause();
    this.video.currentTime = clamp(time, 0, this.marks.seconds);
    this.showTime();
  }

  private field(name: string): HTMLInputElement {
    return this.form.elements.namedItem(name) as HTMLInputElement;
  }

  private takeForm(): void {
    const { chosen } = this.marks;
    const [start, end] = ["start", "end"].map((name) => typed(this.field(name).value) ?? NaN);
    if (chosen) this.marks.put({ action: this.field("action").value, start, end }, chosen);
  }

  private showTime(): void {
    const { currentTime: time, paused } = this.video;
    const play = find("#play", HTMLElement);
    this.track.showTime(time, this.begun && { ...this.begun, end: Math.max(time, this.begun.start) });
    fill(find("#clock", HTMLElement), `${tenths(time)} / ${secondsText(tenths(this.marks.seconds))}`);
    update(play, paused, () => [icon(paused ? "play" : "pause")]);
    play.ariaLabel = paused ? gettext("Play") : gettext("Pause");
  }

  private draw(): void {
    const { marks, form } = this;
    const { chosen, problem } = marks;
    this.track.draw();
    this.showTime();
    this.drawList();
    for (const [action, pad] of this.pads) pad.ariaPressed = String(action !== null && action === this.begun?.action);
    form.hidden = !chosen;
    for (const [name, value] of Object.entries(chosen ?? {})) {
      if (this.field(name) !== document.activeElement) this.field(name).value = String(value);
    }
    find("#undo", HTMLButtonElement).disabled = !marks.canUndo && !this.begun;
    update(find("#problem", HTMLElement), problem, () => [problem && notice("error", problem)]);
    const state = problem ? gettext("Not saved") : marks.unsaved ? gettext("Saving…") : gettext("Saved");
    update(find("#saving", HTMLElement), state, () => [state]);
  }

  private drawList(): void {
    const { marks } = this;
    const list = find("#marks", HTMLElement);
    list.dataset.empty = gettext("Nothing is marked yet.");
    update(list, marks.all, () =>
      marks.all.map(({ action, start, end }, place) => {
        const name = tinted(el("span", { class: "stations-name" }, action), action);
        const button = el("button", { class: "quiet small" }, name, `${tenths(start)}–${tenths(end)}`);
        button.onclick = () => {
          marks.choose(marks.all[place]);
          this.seek(start);
        };
        return el("li", {}, button);
      }),
    );
    list.querySelectorAll("button").forEach((button, place) => {
      button.ariaPressed = String(marks.all[place] === marks.chosen);
      if (marks.all[place] === marks.chosen) list.scrollTop = button.offsetTop - list.clientHeight / 2;
    });
  }
}
