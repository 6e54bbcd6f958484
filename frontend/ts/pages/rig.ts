/** The operator's panel. */

import { Bed } from "../rigs/bed";
import { report } from "../rigs/report";
import { Session } from "../rigs/session";
import type { Path, Progress, RigState, Scan } from "../rigs/types";
import { api, errorText, request } from "../shared/api";
import { badge, type Child, fill, find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { watchPicture } from "../shared/pictures";

const bed = new Bed(find("#bed", HTMLCanvasElement));
const session = new Session(find("#rig", HTMLElement).dataset.rig ?? "", show);
const chosen = document.querySelector<HTMLSelectElement>("#plan");
const part = document.querySelector<HTMLInputElement>("#part");
const card = find("#scan", HTMLElement);
const buttons = (selector: string) => document.querySelectorAll<HTMLButtonElement>(selector);
const value = (selector: string) => find(selector, HTMLSelectElement).value;

let path: Path | null = null;
let scan: Scan | null = null;
/** An ended scan stays on the bed until a plan is chosen or taught. */
let showsPlan = new URLSearchParams(location.search).has("plan");
let scanShown = "null";
let loadingScan = false;
const said = new Map<string, string>();

/** Leaves a live region alone unless its words change, so that a screen reader does not repeat them. */
function say(selector: string, ...children: Child[]): void {
  const words = children.map((child) => (child instanceof Node ? child.textContent : child)).join();
  if (said.get(selector) !== words) fill(find(selector, HTMLElement), ...children);
  said.set(selector, words);
}

function show(answer: RigState | string): void {
  const state = typeof answer === "string" ? null : answer;
  const problem = state ? state.problem : String(answer);
  const other = !session.key && state?.operator;
  say("#state", condition(state), other && badge("accent", "user", other));
  const lost = session.lost && gettext("This page lost control, so the rig has stopped. Take control to go on.");
  say("#problem", problem && notice("error", problem), lost && notice("warning", lost));
  for (const [axis, id] of ["#x", "#y"].entries()) say(id, state?.position?.[axis].toFixed(3) ?? "–");
  bed.place(state?.position ?? null);

  const mine = Boolean(session.key && state?.connected);
  const held = state?.scan?.state === "held";
  const idle = mine && !state?.moving && (state?.scan?.recorded ?? true);
  const enabled = {
    "#control": state && !other,
    "#home": idle,
    "[data-jog]": idle && state?.homed,
    "#teach": idle && state?.homed && path,
    "#start": (mine && held) || (idle && state?.homed && path),
  };
  for (const [selector, on] of Object.entries(enabled)) for (const button of buttons(selector)) button.disabled = !on;
  for (const button of buttons("#control")) {
    say("#control", session.key ? gettext("Give up control") : gettext("Take control"));
    say("#start-word", held ? gettext("Resume") : gettext("Start"));
    say("#next-step", nextStep(state));
    button.classList.toggle("primary", !session.key);
  }
  if (state) void followScan(state.scan);
}

/** Why Start cannot be pressed yet, where the operator can change that. */
function nextStep(state: RigState | null): string {
  if (!state?.connected) return "";
  if (!session.key) return state.operator ? "" : gettext("To start, first take control.");
  return state.homed || state.moving ? "" : gettext("To start, first home the axes with the house button.");
}

function condition(state: RigState | null): HTMLElement {
  if (!state) return badge("unknown", "unknown", gettext("Unknown"));
  if (!state.connected) return badge("over", "offline", gettext("Not connected"));
  if (state.scan?.state === "running") return badge("accent", "play", gettext("Scanning"));
  if (state.scan?.state === "held") return badge("near", "pause", gettext("On hold"));
  if (state.moving) return badge("accent", "play", gettext("Moving"));
  return state.homed ? badge("ok", "ok", gettext("Ready")) : badge("near", "home", gettext("Not homed"));
}

function draw(): void {
  const shown = scan && !(showsPlan && scan.recorded) ? scan : null;
  bed.show(shown?.path ?? path, shown);
  card.hidden = !shown;
  if (shown) fill(card, ...report(shown));
}

async function followScan(progress: Progress | null): Promise<void> {
  const wanted = JSON.stringify(progress);
  if (!progress || wanted === scanShown || loadingScan) return;
  loadingScan = true;
  try {
    const before = scan?.id === progress.id ? scan : null;
    const pictures = before?.pictures ?? [];
    const next = await api<Scan>(`${session.url}scans/${progress.id}/?after=${pictures.length}`);
    scan = { ...next, pictures: [...pictures, ...next.pictures] };
    showsPlan &&= scan.recorded;
    draw();
    if (before?.state !== scan.state || before.recorded !== scan.recorded) {
      find("#scans", HTMLElement).innerHTML = await (await request(`${location.pathname}?scans`)).text();
    }
    scanShown = wanted;
  } catch (error) {
    toast(errorText(error), "error");
  }
  loadingScan = false;
}

async function loadPlan(): Promise<void> {
  if (!chosen) return;
  const plan = chosen.value;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("[data-plan-link]")) {
    link.href = `plans/${plan}/${link.dataset.planLink}`;
  }
  try {
    const loaded = await api<Path>(`${session.url}plans/${plan}/`);
    if (plan === chosen.value) path = loaded;
  } catch (error) {
    toast(errorText(error), "error");
  }
  const taught = path?.layout.kind === "taught";
  for (const button of buttons("#teach")) fill(button, taught ? gettext("Teach a stop") : gettext("Teach the corner"));
  draw();
}

async function teach(): Promise<void> {
  if (path?.layout.kind === "grid" && !(await confirmed())) return;
  if (!(await session.command("teach", { plan: Number(chosen?.value) }))) return;
  showsPlan = true;
  await loadPlan();
}

/** The browser's own question would halt this page, and with it the operator's control. */
function confirmed(): Promise<boolean> {
  const dialog = find("#question", HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) =>
    dialog.addEventListener("close", () => answer(dialog.returnValue === "yes"), { once: true }),
  );
}

const CLICKS: Record<string, (button: HTMLButtonElement) => unknown> = {
  "#control": () => session.command(session.key ? "release" : "take"),
  "#home": () => session.command("home"),
  "[data-jog]": ({ dataset }) =>
    session.command("jog", { axis: dataset.jog, distance_mm: Number(dataset.sign) * Number(value("#step")) }),
  "#teach": teach,
  "#hold": () => session.halt(false),
  "#abort": () => session.halt(true),
  "#start": async () => {
    if (scan?.state === "held") return session.command("resume");
    const order = { plan: Number(chosen?.value), run_by: value("#mode"), part: part?.value };
    if ((await session.command("start", order)) && part) part.value = "";
  },
};
for (const [selector, act] of Object.entries(CLICKS)) {
  for (const button of buttons(selector)) button.addEventListener("click", () => act(button));
}

const camera = document.querySelector<HTMLElement>("#camera");
if (camera) watchPicture(camera, camera.dataset.camera ?? "");
if (chosen) {
  const plan = new URLSearchParams(location.search).get("plan");
  if ([...chosen.options].some((option) => option.value === plan)) chosen.value = plan ?? "";
  chosen.addEventListener("change", () => {
    showsPlan = true;
    void loadPlan();
  });
}
void loadPlan();
void session.follow();
