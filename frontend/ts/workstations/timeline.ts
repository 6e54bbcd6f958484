/** Lanes of coloured stretches over an axis of time. */

import { el, fill } from "../shared/dom";
import { clamp } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { formatTime } from "../shared/time";
import { tenths, tinted } from "./facts";

export interface Period {
  start: number;
  end: number;
}

export interface Stretch extends Period {
  name: string;
  confidence?: number | null;
}

export interface Lane {
  title: string;
  stretches: Stretch[];
  /** When given, all other time shows as unknown. */
  seen?: Period[];
}

export interface Recorded extends Period {
  spans: (Stretch & { kind: "seen" | "action" | "gesture" })[];
}

const TICKS_S = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 86_400];
const TICK_PX = 84;
const NAMED_FROM_PX = 24;

export function placed(element: HTMLElement, { start, end }: Period, whole: Period): HTMLElement {
  const percent = (time: number) => 100 * clamp((time - whole.start) / (whole.end - whole.start), 0, 1);
  element.style.left = `${percent(start)}%`;
  element.style.width = `${percent(end) - percent(start)}%`;
  return element;
}

export function ticks(whole: Period, widthPx: number, label: (time: number) => string): HTMLElement[] {
  const every = TICKS_S.find((step) => (step * widthPx) / (whole.end - whole.start) >= TICK_PX) ?? Infinity;
  const marks = [];
  for (let time = Math.ceil(whole.start / every) * every; time < whole.end; time += every) {
    marks.push(placed(el("span", {}, label(time)), { start: time, end: time + every }, whole));
  }
  return marks;
}

export const secondsText = (seconds: number | string): string => gettext("%(seconds)s s", { seconds });

function block(stretch: Stretch, whole: Period, widthPx: number): HTMLElement {
  const { name, start, end, confidence } = stretch;
  const title = [name, secondsText(tenths(end - start)), confidence && `${Math.round(100 * confidence)}%`];
  const roomy = ((end - start) / (whole.end - whole.start)) * widthPx >= NAMED_FROM_PX;
  const element = el("span", { class: "stations-stretch", title: title.filter(Boolean).join(" · ") }, roomy && name);
  return placed(tinted(element, name), stretch, whole);
}

export function drawTimeline(root: HTMLElement, whole: Period, lanes: Lane[], label = formatTime): void {
  const widthPx = root.clientWidth;
  root.classList.add("stations-timeline");
  fill(
    root,
    ...lanes.flatMap(({ title, stretches, seen }) => [
      el("span", { class: "small muted" }, title),
      el(
        "div",
        { class: seen ? "stations-lane unseen" : "stations-lane", title: seen && gettext("Not seen") },
        ...(seen ?? []).map((period) => placed(el("span", { class: "seen", title: gettext("Idle") }), period, whole)),
        ...stretches.map((stretch) => block(stretch, whole, widthPx)),
      ),
    ]),
    el("div", { class: "stations-axis", "aria-hidden": "true" }, ...ticks(whole, widthPx, label)),
  );
}

/** A lane for each recogniser that has anything to show, or that is among those `always` shown. */
export function drawRecorded(root: HTMLElement, recorded: Recorded, always: string[]): void {
  const only = (kind: string) => recorded.spans.filter((span) => span.kind === kind);
  const lanes = Object.entries({ action: gettext("Actions"), gesture: gettext("Gestures") })
    .filter(([kind]) => always.includes(`${kind}s`) || only(kind).length)
    .map(([kind, title]) => ({ title, stretches: only(kind), seen: only("seen") }));
  drawTimeline(root, recorded, lanes);
}

/** Draws now, and again whenever the width changes. */
export function whenResized(root: HTMLElement, draw: () => void): void {
  let width = -1;
  new ResizeObserver(() => {
    if (width === root.clientWidth) return;
    width = root.clientWidth;
    requestAnimationFrame(draw);
  }).observe(root);
}
