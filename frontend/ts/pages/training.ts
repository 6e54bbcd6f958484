/** Draws the charts of the pages about models, and keeps the loss up to date as a run's progress is polled. */

import { drawLines, type Lines } from "../training/lines";

for (const box of document.querySelectorAll<HTMLElement>("[data-lines]")) {
  let update: ((newer: Lines) => void) | undefined;
  const show = (json: string | undefined) => {
    if (!json) return;
    const chart: Lines = JSON.parse(json);
    box.dataset.points = String(chart.x.length);
    if (update) update(chart);
    else if (chart.x.length) update = drawLines(box, chart);
  };
  show(box.dataset.lines);
  document.addEventListener("htmx:afterSettle", (event) => show((event.target as HTMLElement).dataset.losses));
}
