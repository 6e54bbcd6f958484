/** Draws a scan plan's path as its form is filled in. */

import { Bed } from "../rigs/bed";
import type { Path } from "../rigs/types";
import { api, errorText } from "../shared/api";
import { el, fill, find } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { formatDuration } from "../shared/time";

const PAUSE_MS = 200;

const bed = new Bed(find("#bed", HTMLCanvasElement));
const form = find("#plan", HTMLFormElement);
let timer = 0;
let asked = 0;

const figure = (label: string, value: string, tone = "") =>
  el("div", { class: `stat ${tone}` }, el("span", {}, label), el("strong", {}, value));

async function preview(): Promise<void> {
  const turn = ++asked;
  const { path, problem } = await api<{ path: Path | null; problem: string }>(`${location.pathname}?preview`, {
    body: new FormData(form),
  }).catch((error) => ({ path: null, problem: errorText(error) }));
  if (turn !== asked) return;
  bed.show(path);
  const share = Math.floor((path?.coverage ?? 1) * 100 + 1e-6);
  const unseen = share < 100 && gettext("What lies outside the pictures is not inspected, and cannot fail the plate.");
  const warning = problem || unseen;
  fill(find("#problem", HTMLElement), warning && notice("warning", warning));
  fill(
    find("#figures", HTMLElement),
    path && figure(gettext("Stops"), String(path.stops.length)),
    path && figure(gettext("Plate seen"), `${share}%`, share < 100 ? "near" : ""),
    path && figure(gettext("Time moving"), formatDuration(path.travel_s)),
  );
}

form.addEventListener("input", () => {
  document.querySelector("#download")?.remove(); // it gives the saved plan, which is no longer the one shown
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
});
void preview();
