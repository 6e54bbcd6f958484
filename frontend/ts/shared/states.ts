/** The word and icon for each state, so that none is told by colour alone. */

import { badge } from "./dom";
import { gettext } from "./i18n";
import type { CameraStatus, StationStatus, ZoneState } from "./types";

export function stateWord(state: ZoneState): string {
  return {
    ok: gettext("OK"),
    near: gettext("Near limit"),
    over: gettext("Over limit"),
    under: gettext("Working alone"),
    unknown: gettext("Unknown"),
  }[state];
}

export const stateBadge = (state: ZoneState): HTMLElement => badge(state, state, stateWord(state));

export function cameraWord(status: CameraStatus): string {
  return {
    ok: gettext("Working"),
    offline: gettext("Offline"),
    frozen: gettext("Frozen"),
    dark: gettext("Dark"),
    blocked: gettext("Blocked"),
    moved: gettext("Moved"),
    lagging: gettext("Lagging"),
    uncalibrated: gettext("Not calibrated"),
  }[status];
}

export function cameraBadge(status: CameraStatus): HTMLElement {
  if (status === "ok") return badge("ok", "ok", cameraWord(status));
  if (status === "uncalibrated") return badge("unknown", "target", cameraWord(status));
  return badge("over", status === "offline" ? "offline" : "warning", cameraWord(status));
}

/** What is going on at a station: in the site's own words, or else in ours. */
export function stationText({ text, note = "" }: StationStatus): string {
  const notes: Record<string, string> = {
    idle: gettext("Idle"),
    nobody: gettext("Nobody there"),
    untaught: gettext("Not taught yet"),
    waiting: gettext("No parts yet"),
  };
  return text || notes[note] || gettext("Unknown");
}

/** For a working camera that steadily places people differently from the others. */
export const disagreesBadge = (): HTMLElement => badge("near", "target", gettext("Recalibrate"));

/** For a working camera whose edge is too busy to analyse all its frames. */
export const slowedBadge = (): HTMLElement => badge("near", "warning", gettext("Slowed"));
