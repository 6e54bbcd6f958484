/** The timeline under a clip: drag on its ruler to move through the clip, and on its lane to make and mend marks. */

import { el, fill } from "../shared/dom";
import { clamp } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { CLICK_PX } from "../shared/viewport";
import { tenths, tinted } from "../workstations/facts";
import { type Period, placed, secondsText, ticks, whenResized } from "../workstations/timeline";
import type { Mark, Marks } from "./marks";

const GRIP_PX = { mouse: 8, other: 18 };
const SNAP_PX = 6;
/** The scale to begin with, at which a short action can still be gripped. */
const USUAL_PX_PER_S = 16;
const MOST_PX_PER_S = 300;

export class Track {
  /** The action that a drag on the empty lane marks. */
  action = "";
  private readonly whole: Period;
  private readonly ruler = el("div", { class: "stations-axis teaching-ruler" });
  private readonly lane = el("div", { class: "stations-lane" });
  private readonly draft = el("span", { class: "stations-stretch draft", hidden: true });
  private readonly playhead = el("i");
  private readonly sheet = el("div", {}, this.ruler, this.lane, this.playhead);
  private pxPerS = USUAL_PX_PER_S;
  private time = 0;
  private dragging = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly marks: Marks,
    private readonly seek: (time: number) => void,
  ) {
    this.whole = { start: 0, end: marks.seconds };
    root.tabIndex = 0;
    root.role = "slider";
    root.ariaLabel = gettext("Position in the clip");
    root.ariaValueMin = "0";
    root.ariaValueMax = String(marks.seconds);
    root.append(this.sheet);
    this.ruler.onpointerdown = (event) => {
      seek(this.timeOf(event));
      this.follow(this.ruler, event, seek, () => {});
    };
    this.lane.onpointerdown = (event) => event.button === 0 && this.press(event);
    whenResized(root, () => this.zoomBy(1));
  }

  zoomBy(factor: number): void {
    this.pxPerS = clamp(this.pxPerS * factor, this.root.clientWidth / this.marks.seconds, MOST_PX_PER_S);
    const widthPx = Math.floor(this.pxPerS * this.marks.seconds);
    this.sheet.style.width = `${widthPx}px`;
    this.root.scrollLeft = this.time * this.pxPerS - this.root.clientWidth / 2;
    fill(this.ruler, ...ticks(this.whole, widthPx, secondsText));
  }

  draw(): void {
    const blocks = this.marks.all.map((mark) => {
      const block = el(
        "span",
        { class: mark === this.marks.chosen ? "stations-stretch chosen" : "stations-stretch" },
        mark.action,
      );
      return placed(tinted(block, mark.action), mark, this.whole);
    });
    fill(this.lane, ...blocks, this.draft);
  }

  /** `begun` is a mark that has no end yet. */
  showTime(time: number, begun: Mark | null): void {
    const { root } = this;
    const x = time * this.pxPerS - root.scrollLeft;
    if (time !== this.time && (x < 0 || x > root.clientWidth)) root.scrollLeft += x - root.clientWidth / 4;
    this.time = time;
    this.playhead.style.left = `${(100 * time) / this.marks.seconds}%`;
    root.ariaValueNow = time.toFixed(1);
    root.ariaValueText = secondsText(tenths(time));
    if (!this.dragging) this.showDraft(begun);
  }

  private showDraft(mark: Mark | null): void {
    this.draft.hidden = !mark;
    if (mark) fill(placed(tinted(this.draft, mark.action), mark, this.whole), mark.action);
  }

  private timeOf(event: PointerEvent): number {
    const { left, width } = this.sheet.getBoundingClientRect();
    return this.marks.seconds * clamp((event.clientX - left) / width, 0, 1);
  }

  private follow(
    part: HTMLElement,
    pressed: PointerEvent,
    move: (time: number) => void,
    end: (dropped: boolean) => void,
  ): void {
    let moved = false;
    part.setPointerCapture(pressed.pointerId);
    part.onpointermove = (event) => {
      moved ||= Math.abs(event.clientX - pressed.clientX) >= CLICK_PX;
      if (moved) move(this.timeOf(event));
    };
    part.onpointerup = part.onpointercancel = (event) => {
      part.onpointermove = part.onpointerup = part.onpointercancel = null;
      end(event.type === "pointerup");
    };
  }

  private press(event: PointerEvent): void {
    const { marks } = this;
    const at = this.timeOf(event);
    const gripS = GRIP_PX[event.pointerType === "mouse" ? "mouse" : "other"] / this.pxPerS;
    const { chosen } = marks;
    const nearChosen = chosen && chosen.start - gripS <= at && at <= chosen.end + gripS;
    const held = nearChosen ? chosen : marks.all.find(({ start, end }) => start <= at && at <= end);
    const edges = marks.all.filter((mark) => mark !== held).flatMap(({ start, end }) => [start, end]);
    const snapped = (time: number) => edges.find((edge) => Math.abs(edge - time) * this.pxPerS < SNAP_PX) ?? time;
    const reachS = held ? Math.min(gripS, (held.end - held.start) / 3) : 0;
    const fixed = !held
      ? snapped(at)
      : at < held.start + reachS
        ? held.end
        : at > held.end - reachS
          ? held.start
          : null;
    let draft: Mark | null = null;
    const move = (time: number) => {
      const [action, loose] = [held?.action ?? this.action, snapped(time)];
      if (fixed !== null) draft = { action, start: Math.min(fixed, loose), end: Math.max(fixed, loose) };
      else if (held) draft = { action, start: held.start + time - at, end: held.end + time - at };
      this.dragging = true;
      this.showDraft(action ? draft : null);
      this.seek(fixed === null && draft ? draft.start : loose);
    };
    this.follow(this.lane, event, move, (dropped) => {
      this.dragging = false;
      this.showDraft(null);
      if (dropped && draft?.action) marks.put(draft, held);
      else if (dropped) {
        marks.choose(marks.all.find(({ start, end }) => start <= at && at <= end) ?? null);
        this.seek(at);
      }
    });
  }
}
