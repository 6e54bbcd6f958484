/** While a zone's limits are edited: how often they would have alarmed. */

import { kindWord } from "../alarms/words";
import { errorText, request } from "../shared/api";
import { type Child, el, fill, find } from "../shared/dom";
import { gettext, language, ngettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { formatDateTime, formatDuration } from "../shared/time";

interface Outcome {
  progress: number;
  period_s: number;
  counted_s: number;
  alarms: number;
  breach_s: number;
  saved_alarms: number;
  saved_breach_s: number;
  days: { day: string; alarms: number | null }[];
  longest: { kind: string; start: number; end: number; peak: number }[];
}

const TYPING_MS = 350;
const panel = find("#what-if", HTMLElement);
const progress = find("progress", HTMLProgressElement, panel);
const result = find("[role=status]", HTMLElement, panel);
const form = find("#limits-form", HTMLFormElement);
const weekday = new Intl.DateTimeFormat(language, { weekday: "short", timeZone: "UTC" });
let running: AbortController | null = null;
let typing = 0;

function stat(label: string, alarms: number, breach_s: number): HTMLElement {
  const count = el("strong", {}, ngettext("%(count)s alarm", "%(count)s alarms", alarms));
  return el(
    "div",
    { class: "stat" },
    el("span", {}, label),
    count,
    el("small", {}, gettext("%(time)s in breach", { time: formatDuration(breach_s) })),
  );
}

function bars({ days }: Outcome): HTMLElement {
  const most = Math.max(1, ...days.map(({ alarms }) => alarms ?? 0));
  const items = days.map(({ day, alarms }) => {
    const bar = el("i", { class: alarms === null ? "report-unseen" : "" });
    bar.style.height = `${(alarms === null ? 1 : alarms / most) * 3.5}rem`;
    return el("li", {}, el("strong", {}, String(alarms ?? "–")), bar, weekday.format(Date.parse(day)));
  });
  return el("ol", { class: "whatif-days", "aria-label": gettext("Alarms by day") }, ...items);
}

function longest(outcome: Outcome): HTMLElement {
  const items = outcome.longest.map(({ kind, start, end, peak }) => {
    const link = el(
      "a",
      { href: `${panel.dataset.replay}?at=${Math.floor(start)}`, target: "_blank" },
      formatDateTime(start),
    );
    const facts = [
      kindWord(kind),
      ngettext("%(count)s person", "%(count)s people", peak),
      formatDuration(end - start + 1),
    ];
    return el("li", {}, link, el("div", { class: "muted" }, facts.join(" · ")));
  });
  return el(
    "details",
    {},
    el("summary", {}, gettext("Replay the longest")),
    el("ul", { class: "list small" }, ...items),
  );
}

function describe(outcome: Outcome, judgesStay: boolean): Child[] {
  if (!outcome.counted_s) return [notice("info", gettext("This zone has no counts from the past 7 days yet."))];
  const share = Math.floor((100 * outcome.counted_s) / outcome.period_s);
  return [
    el(
      "div",
      { class: "whatif-stats" },
      stat(gettext("As typed"), outcome.alarms, outcome.breach_s),
      stat(gettext("As saved"), outcome.saved_alarms, outcome.saved_breach_s),
    ),
    bars(outcome),
    outcome.alarms > 0 && longest(outcome),
    share < 99 &&
      el(
        "p",
        { class: "help" },
        gettext("There are counts for %(time)s of the 7 days. The rest is unknown.", {
          time: formatDuration(outcome.counted_s),
        }),
      ),
    judgesStay &&
      el("p", { class: "help" }, gettext("Counts do not tell who stayed, so the longest stay is left out.")),
  ];
}

async function* lines<T>(response: Response): AsyncGenerator<T> {
  const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const whole = (rest + piece.value).split("\n");
    rest = whole.pop() ?? "";
    yield* whole.map((line) => JSON.parse(line));
  }
  if (rest) yield JSON.parse(rest);
}

async function rehearse(): Promise<void> {
  running = new AbortController();
  const { signal } = running;
  const query = new URLSearchParams(new FormData(form) as unknown as string[][]);
  query.delete("csrfmiddlewaretoken");
  query.set("operation", panel.dataset.operation ?? "");
  let shown: Child[] = [notice("error", gettext("The server stopped before it had finished."))];
  try {
    for await (const line of lines<Outcome | { problems: string[] }>(
      await request(`${panel.dataset.url}?${query}`, { signal }),
    )) {
      if ("problems" in line) shown = line.problems.map((problem) => notice("warning", problem));
      else if (line.progress < 1) progress.value = line.progress;
      else shown = describe(line, Boolean(query.get("max_stay_min")));
    }
  } catch (error) {
    shown = [notice("error", errorText(error))];
  }
  if (signal.aborted) return;
  fill(result, ...shown);
  result.ariaBusy = "false";
}

function restart(delay_ms: number): void {
  running?.abort();
  clearTimeout(typing);
  progress.value = 0;
  result.ariaBusy = "true";
  typing = setTimeout(rehearse, delay_ms);
}

form.addEventListener("input", () => restart(TYPING_MS));
restart(0);
