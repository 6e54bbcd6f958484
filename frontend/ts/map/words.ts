/** A zone's numbers in words, and the order of urgency. */

import { kindWord } from "../alarms/words";
import { gettext, language } from "../shared/i18n";
import { stateWord } from "../shared/states";
import type { Zone, ZoneState, ZoneStatus } from "../shared/types";
import { type Scene, zoneStatus } from "./scene";

const URGENCY: Record<ZoneState, number> = { over: 0, under: 1, unknown: 2, near: 3, ok: 4 };
const twoPlaces = new Intl.NumberFormat(language, { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export const decimal = (value: number): string => twoPlaces.format(value);
export const isBreach = (state: ZoneState): boolean => state === "over" || state === "under";

/** A count that may be short is marked as the lower bound that it is. "At least none" says nothing. */
export function countText(count: number | null, exact: boolean): string {
  if (count === null || (!exact && count === 0)) return "?";
  return exact ? String(count) : `≥${count}`;
}

export function densityText({ density, covered }: ZoneStatus): string {
  if (density === null || (!covered && !density)) return "";
  return gettext("%(density)s/m²", { density: (covered ? "" : "≥") + decimal(density) });
}

/** Names the rule that is broken when it is not the count beside the label. */
export function stateText({ state, breaches = [] }: ZoneStatus): string {
  const other = state === "over" && breaches.length > 0 && !breaches.includes("max_people");
  return other ? kindWord(breaches[0]) : stateWord(state);
}

export function zonesByUrgency(scene: Scene): Zone[] {
  const rank = (zone: Zone) => URGENCY[zoneStatus(scene, zone.slug).state];
  return scene.plan.zones.toSorted((a, b) => rank(a) - rank(b));
}
