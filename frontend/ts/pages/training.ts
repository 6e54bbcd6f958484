/** Draws the charts of the pages about models, and keeps the loss up to date as a run's progress is polled. */

import { readJson } from "../shared/dom";
import { drawLines, type Lines } from "../training/lines";

for (const box of document.querySelectorAll<HTMLElement>("[data-chart]")) {
  let update: ((newer: Lines) => void) | undefined;
  const show = () => {
    const chart = readJson<Lines>(box.dataset.chart ?? "");
    box.dataset.points = String(chart.x.length);
    if (update) update(chart);
    else if (chart.x.length) update = drawLines(box, chart);
  };
  show();
  document.addEventListener("htmx:afterSettle", (event) => {
    if ((event.target as Element).matches(".run-progress")) show();
  });
}
