/** Keeps each `[data-status=STATION]` element up to date with what is being done there. */

import { update } from "../map/rows";
import { badge, el } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { subscribe } from "../shared/live";
import { stationText } from "../shared/states";
import type { StationStatus } from "../shared/types";

const UNKNOWN: StationStatus = { state: "unknown", text: "", note: "unseen" };

function show(cell: HTMLElement, status?: StationStatus): void {
  update(cell, [status], () => {
    if (!status) return [badge("unknown", "camera-off", gettext("Not watched"))];
    const { state, text, progress } = status;
    const symbol = state === "ok" ? (text ? "play" : "pause") : state;
    const words = progress && gettext("Step %(step)s of %(steps)s", { step: progress[0], steps: progress[1] });
    return [
      badge(state === "ok" && !text ? "" : state, symbol, stationText(status)),
      state === "over" && el("span", { class: "small toned over" }, gettext("Alarm")),
      progress && el("progress", { value: progress[0], max: progress[1], "aria-hidden": "true" }),
      words && el("span", { class: "small muted nowrap" }, words),
    ];
  });
}

export function watchStatuses(): void {
  const cells = [...document.querySelectorAll<HTMLElement>("[data-status]")];
  if (!cells.length) return;
  subscribe({
    snapshot({ stations }) {
      for (const cell of cells) show(cell, stations?.[cell.dataset.status ?? ""]);
    },
    lost() {
      for (const cell of cells) show(cell, UNKNOWN);
    },
  });
}
