/** Addresses of the pages that the map leads to. The template lists only those that this user may open. */

import { el, icon } from "../shared/dom";

const PLACEHOLDER = "__slug__";

export function pageUrl(name: string, slug = ""): string | null {
  const address = document.querySelector<HTMLElement>(`#map-links [data-page="${name}"]`)?.dataset.url;
  return address ? address.replace(PLACEHOLDER, slug) : null;
}

export function pageLink(name: string, slug: string, symbol: string, text: string): HTMLElement | null {
  const href = pageUrl(name, slug);
  return href ? el("a", { class: "button small", href }, icon(symbol), text) : null;
}
