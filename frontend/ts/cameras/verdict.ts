/** What the server makes of the marked points, and how the side panel tells it. */

import { el, fill, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice, stat } from "../shared/notices";
import type { Point } from "../shared/types";
import type { Areas } from "./areas";
import type { Pairs } from "./pairs";

export interface Assessment {
  error_cm: number;
  good: boolean;
  height_m: number;
  height_is_open: boolean;
  field_of_view_deg: number;
  lens_solved: boolean;
  worst: number | null;
  point_errors_cm: number[];
  advice: string[];
}

export interface Overlay {
  grid_step_m: number;
  grid: Point[][];
  zones: Point[][];
  fixtures: Point[][];
  floor_in_view: Areas;
  position: [number, number, number];
}

export interface Verdict {
  problem?: string | null;
  assessment?: Assessment | null;
  overlay?: Overlay | null;
}

export function showVerdict(box: HTMLElement, { problem, assessment, overlay }: Verdict): void {
  const key =
    overlay &&
    el(
      "p",
      { class: "small muted" },
      gettext(
        "The grid's squares are %(size)s m. It should lie flat on the floor, and the yellow lines should follow the feet of walls and machines.",
        {
          size: overlay.grid_step_m,
        },
      ),
    );
  if (!assessment) {
    fill(box, problem && notice("error", problem), key);
    return;
  }
  const { good, height_is_open, field_of_view_deg: angle } = assessment;
  const lens = assessment.lens_solved
    ? gettext("%(angle)s° view, lens corrected", { angle })
    : gettext("%(angle)s° view", { angle });
  fill(
    box,
    el(
      "div",
      { class: "stats cameras-figures" },
      stat(
        gettext("Accurate to"),
        centimetres(assessment.error_cm),
        good ? gettext("Good") : gettext("Too rough"),
        good ? "ok" : "over",
      ),
      stat(
        gettext("Camera height"),
        height_is_open ? "?" : gettext("%(length)s m", { length: assessment.height_m.toFixed(1) }),
        height_is_open ? gettext("%(length)s m assumed", { length: assessment.height_m.toFixed(1) }) : lens,
      ),
    ),
    ...assessment.advice.map((advice) => notice("warning", advice)),
    key,
  );
}

export function showPairs(
  list: HTMLElement,
  pairs: Pairs,
  { assessment }: Verdict,
  reveal: (index: number) => void,
): void {
  const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement as HTMLButtonElement);
  const rows = pairs.all.map(({ floor }, index) => {
    const number = index + 1;
    const error_cm = assessment?.point_errors_cm[index];
    const show = el(
      "button",
      { type: "button", class: "quiet small grow", "aria-pressed": String(index === pairs.selected) },
      el("strong", {}, String(number)),
      el("span", { class: "grow" }, floor ? `${floor[0].toFixed(2)}, ${floor[1].toFixed(2)}` : "…"),
      index === assessment?.worst &&
        el("span", { class: `badge ${assessment.good ? "unknown" : "over"}` }, gettext("Worst")),
      error_cm !== undefined && el("span", {}, centimetres(error_cm)),
    );
    const label = gettext("Remove point %(number)s", { number });
    const remove = el("button", { type: "button", class: "quiet small square", "aria-label": label }, icon("trash"));
    show.onclick = () => reveal(index);
    remove.onclick = () => pairs.remove(index);
    return el("li", {}, show, remove);
  });
  fill(list, ...rows);
  list.querySelectorAll("button")[Math.min(focused, 2 * rows.length - 1)]?.focus();
}

const centimetres = (length: number): string => gettext("%(length)s cm", { length: Math.round(length) });
