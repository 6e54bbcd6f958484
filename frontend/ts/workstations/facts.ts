/** What a workstation's pages are told about it, and the colour of each of its classes. */

import { workshopApi } from "../shared/api";
import { readJson } from "../shared/dom";
import { language } from "../shared/i18n";

export type Recogniser = "actions" | "gestures";
/** Left, top, right and bottom, as shares of the picture. */
export type Region = [number, number, number, number];

interface Facts {
  station: string;
  region: Region;
  classes: Record<Recogniser, string[]>;
  /** Those that the models in service know. */
  taught: Partial<Record<Recogniser, string[]>>;
  bones: [number, number][];
}

const FIRST_HUE = 250;
/** Steps of this size keep any number of neighbours far apart. */
const GOLDEN_ANGLE = 137.5;

export const facts: Facts = document.getElementById("station-facts")
  ? readJson("station-facts")
  : { station: "", region: [0, 0, 1, 1], classes: { actions: [], gestures: [] }, taught: {}, bones: [] };

const names = [...new Set([...facts.classes.actions, ...facts.classes.gestures])];

export const stationApi = (path: string): string => workshopApi(`workstations/${facts.station}/${path}`);

/** Gives an element the colour of a class, as `--fill` and `--ink`. */
export function tinted<T extends HTMLElement | SVGElement>(element: T, name: string): T {
  if (!names.includes(name)) names.push(name);
  element.classList.add("stations-tint");
  element.style.setProperty("--hue", String((FIRST_HUE + GOLDEN_ANGLE * names.indexOf(name)) % 360));
  return element;
}

export const tenths = (value: number): string =>
  value.toLocaleString(language, { minimumFractionDigits: 1, maximumFractionDigits: 1, useGrouping: false });
