/** What the editor calls things, and the numbers that it shows and reads. */

import { gettext, language } from "../shared/i18n";
import type { Part } from "./drawing";

export const PART_WORDS: Record<Part, { one: string; many: string; symbol: string }> = {
  floor: { one: gettext("Floor"), many: gettext("Floor"), symbol: "plan" },
  backdrop: { one: gettext("Picture of the plan"), many: gettext("Picture of the plan"), symbol: "image" },
  hall_model: { one: gettext("3D model"), many: gettext("3D model"), symbol: "cube" },
  zones: { one: gettext("Zone"), many: gettext("Zones"), symbol: "zone" },
  machines: { one: gettext("Machine"), many: gettext("Machines"), symbol: "machine" },
  workstations: { one: gettext("Workstation"), many: gettext("Workstations"), symbol: "workstation" },
  doors: { one: gettext("Door"), many: gettext("Doors"), symbol: "door" },
  lines: { one: gettext("Counting line"), many: gettext("Counting lines"), symbol: "line" },
  walls: { one: gettext("Wall"), many: gettext("Walls"), symbol: "wall" },
};

const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 2 });

export const metres = (value: number): string => gettext("%(length)s m", { length: numbers.format(value) });
export const squareMetres = (value: number): string => gettext("%(area)s m²", { area: numbers.format(value) });

export function sizeText(width: number, depth: number): string {
  return gettext("%(width)s × %(depth)s m", { width: numbers.format(width), depth: numbers.format(depth) });
}
