/** A scan's progress, and then its verdict and defects. */

import { badge, type Child, el } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import type { Outcome, Scan } from "./types";

const VERDICTS: Record<string, [string, string]> = { pass: ["ok", "ok"], fail: ["over", "error"] };

export function report(scan: Scan): Child[] {
  const { outcome } = scan;
  const states = {
    running: badge("accent", "play", gettext("Scanning")),
    held: badge("near", "pause", gettext("On hold")),
    finished: !outcome && el("span", { class: "loading" }, gettext("Joining the pictures…")),
    stopped: badge("near", "warning", gettext("Not finished")),
  };
  const [tone, symbol] = VERDICTS[outcome?.verdict ?? ""] ?? ["near", "unknown"];
  const done = gettext("%(done)s of %(total)s pictures", { done: scan.done, total: scan.total });
  return [
    el(
      "header",
      {},
      el(
        "div",
        { class: "row" },
        el("h2", {}, scan.part),
        states[scan.state],
        outcome && badge(tone, symbol, `${outcome.verdict_name} · ${outcome.route_name}`),
        el("span", { class: "muted" }, done),
      ),
      outcome && el("a", { class: "button", href: outcome.url }, gettext("Open the record")),
    ),
    !scan.recorded && el("progress", { value: scan.done, max: scan.total, "aria-label": done }),
    scan.problem && notice("warning", scan.problem),
    outcome && defects(outcome),
  ];
}

function defects({ defects }: Outcome): HTMLElement {
  if (!defects.length) return el("p", { class: "muted" }, gettext("No defect was found in these pictures."));
  const number = (tag: "th" | "td", text: string) => el(tag, { class: "number nowrap" }, text);
  const titles = [gettext("X on the plate (mm)"), gettext("Y on the plate (mm)"), gettext("Size (mm)")];
  const rows = defects.map(({ name, centre, size }, index) =>
    el(
      "tr",
      {},
      el("td", {}, `${index + 1}. ${name}`),
      ...centre.map((side) => number("td", side.toFixed(1))),
      number("td", size.map((side) => side.toFixed(1)).join(" × ")),
    ),
  );
  const head = el("tr", {}, el("th", {}, gettext("Defect")), ...titles.map((title) => number("th", title)));
  const table = el("table", {}, el("thead", {}, head), el("tbody", {}, ...rows));
  return el("div", { class: "table", tabindex: 0, role: "region", "aria-label": gettext("Defects") }, table);
}
