/** How this browser likes to see this workshop. */

import type { Layer, Mode } from "./scene";

export interface SavedView {
  name: string;
  mode: Mode;
  pose: number[];
  layers: Record<Layer, boolean>;
}

export interface Preferences {
  mode?: Mode;
  /** Only those that the user has switched. */
  layers?: Partial<Record<Layer, boolean>>;
  views?: SavedView[];
  /** The saved view to open with. */
  opening?: string | null;
}

const KEY = `map:${document.body.dataset.workshop}`;
/** Stands in where the browser forbids storage, as some kiosks do. */
let unstored: Preferences = {};

export function preferences(): Preferences {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "null") ?? unstored;
  } catch {
    return unstored;
  }
}

export function prefer(changes: Preferences): void {
  unstored = { ...preferences(), ...changes };
  try {
    localStorage.setItem(KEY, JSON.stringify(unstored));
  } catch {
    // The choice then lasts until the page closes.
  }
}
