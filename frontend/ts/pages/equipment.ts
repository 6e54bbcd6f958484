/** Keeps a link's values fresh, and greys them out as soon as they cannot be. */

import { errorText, request } from "../shared/api";
import { el, find, icon } from "../shared/dom";

const EVERY_MS = 1000;

const shown = find("[data-live]", HTMLElement);
const warning = el("div", { class: "notice error", role: "alert" });
let last = "";

async function refresh(): Promise<void> {
  try {
    const response = await request(`${shown.dataset.live}?live`, { signal: AbortSignal.timeout(5000) });
    if (response.redirected) return location.reload();
    const html = await response.text();
    if (html !== last) {
      const scrolled = [...shown.querySelectorAll(".table")].map((table) => table.scrollLeft);
      shown.innerHTML = last = html;
      for (const [index, table] of shown.querySelectorAll(".table").entries()) table.scrollLeft = scrolled[index] ?? 0;
    }
    warning.remove();
  } catch (error) {
    warning.replaceChildren(icon("offline"), el("div", {}, errorText(error)));
    if (!warning.isConnected) shown.before(warning);
  }
  shown.classList.toggle("equipment-stale", warning.isConnected);
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
