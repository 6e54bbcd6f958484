/** A cycle's steps, each with what became of it. */

import { update } from "../map/rows";
import { el, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { tenths, tinted } from "./facts";
import { secondsText } from "./timeline";

export interface StepRecord {
  action: string;
  optional: boolean;
  state: "due" | "doing" | "done" | "omitted" | "skipped" | "unseen";
  times: number;
  seconds: number;
}

function row({ action, optional, state, times, seconds }: StepRecord, place: number): HTMLElement {
  const [tone, symbol, word] = {
    due: ["", "", optional ? gettext("Optional") : ""],
    doing: ["accent", "play", gettext("Now")],
    done: ["ok", "check", ""],
    omitted: ["", "minus", gettext("Optional")],
    skipped: ["over", "close", gettext("Skipped")],
    unseen: ["unknown", "unknown", gettext("Not seen")],
  }[state];
  return el(
    "li",
    { class: tone, "data-state": state, "aria-current": state === "doing" && "step" },
    el("b", {}, symbol ? icon(symbol) : String(place + 1)),
    tinted(el("span", { class: "stations-name" }, action, times > 1 && ` ×${times}`), action),
    el("span", { class: "small toned" }, word),
    el("span", { class: "small muted nowrap" }, seconds > 0 && secondsText(tenths(seconds))),
  );
}

export const showSteps = (list: Element, steps: StepRecord[]): void => update(list, steps, () => steps.map(row));
