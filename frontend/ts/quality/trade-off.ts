/** The curve on which QC picks a product's anomaly limit. A click on it fills in the field. */

import uPlot from "uplot";
import { axis } from "../reports/charts";
import { find } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { parseNumber } from "../shared/numbers";
import { colour } from "../shared/theme";
import { draw, line, percent, shareAxis } from "./charts";

interface Point {
  max_anomaly: number;
  good_reviewed: number | null;
  defects_passed: number | null;
}

export function chartTradeOff(box: HTMLElement, curve: Point[]): void {
  const [field, words] = [find("[name=max_anomaly]", HTMLInputElement), find("#trade-off-choice", HTMLElement)];
  const chosen = () => parseNumber(field.value);
  const lastUseful = curve.find((point) => point.good_reviewed === 0)?.max_anomaly ?? 1;
  const firstEscape = curve.find((point) => point.defects_passed)?.max_anomaly ?? 1;
  const widest = Math.max(lastUseful, firstEscape, chosen() || 0, 1) * 1.3;
  const steps = { paths: uPlot.paths.stepped?.({ align: 1 }) };
  const markChoice = ({ ctx, bbox, valToPos }: uPlot) => {
    ctx.fillStyle = colour("text");
    ctx.fillRect(valToPos(chosen(), "x", true) - devicePixelRatio / 2, bbox.top, devicePixelRatio, bbox.height);
  };
  const plot = draw(
    box,
    240,
    {
      scales: { x: { time: false, range: [Math.min(curve[0].max_anomaly, 0.9) * 0.9, widest] }, y: { range: [0, 1] } },
      axes: [axis({ size: 28 }), shareAxis()],
      series: [
        { label: gettext("Anomaly limit") },
        line(gettext("Good parts sent to review"), "near-paint", steps),
        line(gettext("Defective parts within the limit"), "over-paint", steps),
      ],
      hooks: { draw: [markChoice] },
    },
    [curve.map((at) => at.max_anomaly), curve.map((at) => at.good_reviewed), curve.map((at) => at.defects_passed)],
  );
  const tell = () => {
    const at = curve.filter((point) => point.max_anomaly <= chosen()).pop() ?? curve[0];
    words.textContent = gettext(
      "At this limit, %(good)s of good parts go to review, and up to %(bad)s of defective ones escape.",
      {
        good: percent(at.good_reviewed),
        bad: percent(at.defects_passed),
      },
    );
    plot.redraw(false);
  };
  plot.over.addEventListener("click", () => {
    if (plot.cursor.idx != null && !field.matches(":disabled"))
      field.value = String(curve[plot.cursor.idx].max_anomaly);
    tell();
  });
  field.addEventListener("input", tell);
  requestAnimationFrame(tell);
}
