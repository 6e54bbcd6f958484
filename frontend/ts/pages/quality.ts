/** Starts whichever parts a quality page has. */

import { followBoard } from "../quality/board";
import { chartControl, chartPareto, chartYield } from "../quality/charts";
import { acceptDrops } from "../quality/dropping";
import { chartTradeOff } from "../quality/trade-off";
import { errorText, request } from "../shared/api";
import { el, readJson, toast } from "../shared/dom";

const PARTS: Record<string, (element: HTMLElement) => unknown> = {
  board: followBoard,
  dropping: (form) => acceptDrops(form as HTMLFormElement),
  pareto: (box) => chartPareto(box, readJson("figures")),
  yield: (box) => chartYield(box, readJson("figures")),
  control: (box) => chartControl(box, readJson("figures")),
  "trade-off": (box) => chartTradeOff(box, readJson("curve")),
};

for (const [id, start] of Object.entries(PARTS)) {
  const element = document.getElementById(id);
  if (element) start(element);
}

/** A workbook takes a while to make, and may be refused; a plain link could show neither. */
document.querySelector<HTMLAnchorElement>("a[data-download]")?.addEventListener("click", async (event) => {
  event.preventDefault();
  const link = event.currentTarget as HTMLAnchorElement;
  link.classList.add("busy");
  try {
    const href = URL.createObjectURL(await (await request(link.href)).blob());
    el("a", { href, download: `quality-${document.body.dataset.workshop}.xlsx` }).click();
  } catch (error) {
    toast(errorText(error), "error");
  }
  link.classList.remove("busy");
});
