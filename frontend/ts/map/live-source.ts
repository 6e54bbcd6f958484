/** Feeds a map from the workshop's socket, and fetches the plan again whenever it changes. */

import { errorText, loadPlan } from "../shared/api";
import { gettext } from "../shared/i18n";
import { subscribe } from "../shared/live";
import { formatMoment } from "../shared/time";
import type { Snapshot } from "../shared/types";
import type { TwinMap } from "./twin-map";

const RETRY_MS = 3000;
/** People glide for a little longer than the usual wait, so that a late snapshot does not stop them. */
const SLACK = 1.25;

export const lostText = (since: number): string =>
  gettext("No live data since %(time)s. Reconnecting…", { time: formatMoment(since) });

export const refusedText = (): string =>
  gettext("No live data: you are signed out, or this display's link has been revoked.");

export function feedLive(map: TwinMap): void {
  let version: number | null = null;
  let loading = false;
  let latest: Snapshot | null = null;
  let refused = false;
  let arrivedAt = 0;
  let intervalMs = 200;

  async function fetchPlan(): Promise<void> {
    loading = true;
    try {
      const document = await loadPlan();
      map.setPlan(document);
      if (version === null && latest) map.show(latest, 0);
      version = document.version;
    } catch (error) {
      if (version === null) map.suspend(errorText(error));
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    loading = false;
    if (version === null) void fetchPlan();
  }

  void fetchPlan();
  subscribe({
    snapshot(snapshot) {
      const now = performance.now();
      intervalMs += (Math.min(1000, now - (arrivedAt || now - intervalMs)) - intervalMs) / 8;
      map.show(snapshot, latest ? intervalMs * SLACK : 0);
      [latest, arrivedAt, refused] = [snapshot, now, false];
      if (!loading && snapshot.plan_version !== undefined && snapshot.plan_version !== version) void fetchPlan();
    },
    lost(since) {
      latest = null;
      map.suspend(refused ? refusedText() : lostText(since));
    },
    refused() {
      [latest, refused] = [null, true];
      map.suspend(refusedText());
    },
  });
}
