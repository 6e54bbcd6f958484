/** Live counts on the limits pages, and a nudge to htmx when the limits in force change. */

import { el, fill } from "../shared/dom";
import { subscribe } from "../shared/live";
import { stateBadge } from "../shared/states";
import type { ZoneStatus } from "../shared/types";

function showCounts(zones: Record<string, ZoneStatus>): void {
  for (const cell of document.querySelectorAll<HTMLElement>("[data-zone-count]")) {
    const zone = zones[cell.dataset.zoneCount ?? ""];
    const count = zone?.count == null ? "–" : `${zone.covered ? "" : "≥ "}${zone.count}`;
    const state = zone?.state ?? "unknown";
    if (cell.dataset.shown !== count + state) fill(cell, el("strong", {}, count), stateBadge(state));
    cell.dataset.shown = count + state;
  }
}

let zones: Record<string, ZoneStatus> = {};
let gist: string | null = null;
subscribe({
  snapshot(snapshot) {
    zones = snapshot.zones;
    showCounts(zones);
    const before = gist;
    gist = JSON.stringify([snapshot.plan_version, Object.values(zones).map((zone) => [zone.operation, zone.limit])]);
    if (before !== null && before !== gist) document.body.dispatchEvent(new Event("limits-changed"));
  },
  lost() {
    zones = {};
    showCounts(zones);
  },
});
document.addEventListener("htmx:afterSwap", () => showCounts(zones));
