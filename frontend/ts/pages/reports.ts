/** Draws whichever charts and diagrams a report's page has. */

import { chartBreaches, chartOccupancy } from "../reports/charts";
import { showHeat, showPaths } from "../reports/diagrams";
import { readJson } from "../shared/dom";

const PARTS: Record<string, (element: HTMLElement) => unknown> = {
  occupancy: (box) => chartOccupancy(box, readJson("series")),
  breaches: (box) => chartBreaches(box, readJson("series")),
  heat: showHeat,
  paths: showPaths,
  print: (button) => button.addEventListener("click", printLight),
};

/** Canvases keep the colours that they were drawn in, so they are drawn light before the page goes to paper. */
async function printLight(): Promise<void> {
  const { dataset } = document.documentElement;
  const chosen = dataset.theme ?? "";
  dataset.theme = "light";
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  addEventListener("afterprint", () => Object.assign(dataset, { theme: chosen }), { once: true });
  print();
}

for (const [id, draw] of Object.entries(PARTS)) {
  const element = document.getElementById(id);
  if (element) draw(element);
}
