/** The replay page: its controls, tied to the player and the timeline. */

import { TwinMap } from "../map/twin-map";
import { fromWallClock, toWallClock } from "../replay/clock";
import { offerLock } from "../replay/lock";
import { type Mark, Overview } from "../replay/overview";
import { Player } from "../replay/player";
import { MARKS_PX, Strip } from "../replay/strip";
import { fill, find, icon, readJson } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { onThemeChange } from "../shared/theme";
import { formatDate, formatDateTime, formatTime } from "../shared/time";

/** An alarm is replayed from this long before it opened. */
const LEAD_S = 5;
const REACH_PX = 7;

const server = readJson<{ now: number; latest: number }>("server-clock");
const skew_s = server.now - Date.now() / 1000;
const now = () => Date.now() / 1000 + skew_s;

const deck = find("#deck", HTMLElement);
const canvas = find("#timeline", HTMLCanvasElement);
const jump = find("#jump input", HTMLInputElement);
const hint = find("#hint", HTMLElement);
const speeds = deck.querySelectorAll<HTMLButtonElement>("[data-speed]");
const [play, previousAlarm, nextAlarm, skipGap, share] = [
  "play",
  "previous-alarm",
  "next-alarm",
  "skip-gap",
  "share",
].map((id) => find(`#${id}`, HTMLButtonElement));

const overview = new Overview(now, render);
const strip = new Strip(canvas, overview);
const player = new Player(new TwinMap(find("#map", HTMLElement), { live: false }), now, render);
let pointedAt = "";
let jumpEdited = false;
let remembering = 0;

const alarmBefore = () =>
  overview.alarmBefore(Math.floor(player.time) + LEAD_S - (player.playing ? 2 * player.speed : 0));
const alarmAfter = () => overview.alarmAfter(Math.floor(player.time) + LEAD_S);

function render(): void {
  const time = Math.floor(player.time);
  overview.follow(time);
  strip.paint(time);
  find("#clock", HTMLElement).textContent = formatTime(time);
  find("#date", HTMLElement).textContent = formatDate(time);
  if (!jumpEdited && document.activeElement !== jump) jump.value = toWallClock(time);
  const slider = { min: overview.start, max: overview.end, now: time, text: formatDateTime(time) };
  for (const [name, value] of Object.entries(slider)) canvas.setAttribute(`aria-value${name}`, String(value));
  const action = player.playing ? gettext("Pause") : gettext("Play");
  if (play.ariaLabel !== action) fill(play, icon(player.playing ? "pause" : "play"));
  play.ariaLabel = action;
  for (const button of speeds) button.ariaPressed = String(Number(button.dataset.speed) === player.speed);
  previousAlarm.ariaDisabled = String(alarmBefore() === null);
  nextAlarm.ariaDisabled = String(alarmAfter() === null);
  skipGap.hidden = player.state !== "gap" || overview.pastGap(time) === null;
  hint.textContent = overview.problem || pointedAt;
  deck.dataset.state = player.settled ? player.state : "loading";

  const link = new URL(location.href);
  link.searchParams.set("at", String(time));
  link.searchParams.delete("alarm");
  share.dataset.copy = link.href;
  // Browsers refuse a page that rewrites its address many times a second.
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(null, "", link), 500);
}

function goTo(time: number | null, lead_s = 0): void {
  if (time !== null) player.seek(Math.floor(time) - lead_s);
}

function markAt({ offsetX, offsetY }: PointerEvent): Mark | undefined {
  const away = (mark: Mark) => Math.abs(strip.x(mark.opened) - offsetX);
  const near = offsetY > MARKS_PX ? [] : (overview.current?.alarms.filter((mark) => away(mark) <= REACH_PX) ?? []);
  return near.sort((a, b) => away(a) - away(b))[0];
}

canvas.addEventListener("pointerdown", (event) => {
  const mark = markAt(event);
  if (!mark) canvas.setPointerCapture(event.pointerId);
  goTo(mark?.opened ?? strip.timeAt(event.offsetX), mark ? LEAD_S : 0);
});
canvas.addEventListener("pointermove", (event) => {
  const mark = markAt(event);
  const time = strip.timeAt(event.offsetX);
  pointedAt = mark ? `${formatTime(mark.opened)} · ${mark.title} · ${mark.measure}` : formatDateTime(time);
  hint.textContent = pointedAt;
  if (canvas.hasPointerCapture(event.pointerId)) goTo(time);
});
canvas.addEventListener("pointerleave", () => {
  pointedAt = "";
  render();
});
canvas.addEventListener("keydown", (event) => {
  const [step, page] = [event.shiftKey ? 60 : 1, overview.length_s / 4];
  const moves: Record<string, number> = { ArrowLeft: -step, ArrowDown: -step, ArrowRight: step, ArrowUp: step };
  Object.assign(moves, {
    PageDown: -page,
    PageUp: page,
    Home: overview.start - player.time,
    End: overview.end - 1 - player.time,
  });
  if (event.key === " ") player.setPlaying(!player.playing);
  else if (event.key in moves) goTo(player.time + moves[event.key]);
  else return;
  event.preventDefault();
});

play.addEventListener("click", () => player.setPlaying(!player.playing));
previousAlarm.addEventListener("click", () => goTo(alarmBefore(), LEAD_S));
nextAlarm.addEventListener("click", () => goTo(alarmAfter(), LEAD_S));
skipGap.addEventListener("click", () => {
  goTo(overview.pastGap(player.time));
  play.focus();
});
for (const button of speeds) button.addEventListener("click", () => player.setSpeed(Number(button.dataset.speed)));
jump.addEventListener("input", () => {
  jumpEdited = true;
});
find("#jump", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  jumpEdited = false;
  goTo(fromWallClock(jump.value));
});
const span = find("#span", HTMLSelectElement);
span.addEventListener("change", () => {
  overview.centre(player.time, Number(span.value));
  render();
});
offerLock(
  () => player.time,
  () => void overview.load(),
);

const query = new URLSearchParams(location.search);
const asked = Number.parseFloat(query.get("at") ?? "");
overview.length_s = Number(span.value);
if (Number.isFinite(asked)) goTo(asked, query.has("alarm") ? LEAD_S : 0);
else goTo(server.latest, 60);
if (query.has("alarm") && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.setPlaying(true);
new ResizeObserver(render).observe(canvas);
onThemeChange(render);
