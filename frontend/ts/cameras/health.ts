/** Keeps each `[data-health=CAMERA]` element up to date with that camera's health, and what to do about it. */

import { api, workshopApi } from "../shared/api";
import { badge, el, fill } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { cameraBadge, slowedBadge, stateBadge } from "../shared/states";
import type { CameraStatus } from "../shared/types";

interface Health {
  status: CameraStatus | "unknown";
  disagrees: boolean;
  slowed: boolean;
  fps: number;
  problem: string;
  advice: string;
  wants_calibration: boolean;
}

const EVERY_MS = 2000;

function show(cell: HTMLElement, health?: Health): void {
  const status = health?.status ?? "unknown";
  const delivering = health && health.fps > 0 && status !== "offline";
  fill(
    cell,
    el(
      "div",
      { class: "row" },
      status === "unknown" ? stateBadge(status) : cameraBadge(status),
      health?.disagrees && badge("near", "warning", gettext("Disagrees")),
      health?.slowed && slowedBadge(),
      delivering && el("span", { class: "small muted" }, gettext("%(rate)s frames/s", { rate: health.fps.toFixed(1) })),
    ),
    health?.problem && el("p", { class: "small" }, health.problem),
    el("p", { class: "small muted" }, health ? health.advice : gettext("The server cannot be reached.")),
  );
  const calibrate = document.querySelector(`[data-calibrate="${cell.dataset.health}"]`);
  calibrate?.classList.toggle("primary", Boolean(health?.wants_calibration));
}

export async function watchHealth(): Promise<void> {
  const cells = document.querySelectorAll<HTMLElement>("[data-health]");
  while (cells.length) {
    if (!document.hidden) {
      const call = { signal: AbortSignal.timeout(10_000) };
      const all = await api<Record<string, Health>>(workshopApi("camera-health/"), call).catch(() => null);
      for (const cell of cells) show(cell, all?.[cell.dataset.health ?? ""]);
    }
    await new Promise((resume) => setTimeout(resume, EVERY_MS));
  }
}
