/** Lines over a number: loss by step, precision by recall, score by month. */

import uPlot from "uplot";
import { axis, paint } from "../reports/charts";
import { onThemeChange } from "../shared/theme";

export interface Lines {
  x_label: string;
  x: number[];
  /** What to call each x, where it is no quantity. */
  names?: string[];
  /** Whether the values lie between 0 and 1. */
  shares?: boolean;
  lines: { label: string; values: (number | null)[]; strong?: boolean; dashed?: boolean }[];
}

const HEIGHT_PX = 300;
const TONES = ["near-paint", "ok-paint", "under-paint", "over-paint", "unknown-paint"];
const NAME_PX = 70;

const dataOf = ({ x, lines }: Lines): uPlot.AlignedData => [x, ...lines.map((line) => line.values)];

function namedAxis(box: HTMLElement, x: number[], names: string[]): uPlot.Axis {
  return {
    splits: () => x.filter((_, index) => index % Math.ceil((x.length * NAME_PX) / box.clientWidth) === 0),
    values: (_, splits) => splits.map((split) => names[x.indexOf(split)]),
  };
}

/** Draws the chart, and returns a function that gives it newer values. */
export function drawLines(box: HTMLElement, chart: Lines): (newer: Lines) => void {
  const { x, names, shares } = chart;
  const plot = new uPlot(
    {
      width: box.clientWidth,
      height: HEIGHT_PX,
      padding: [10, 16, 0, 0],
      cursor: { y: false, drag: { x: false } },
      focus: { alpha: 0.25 },
      scales: {
        x: { time: false, ...(names && { range: [x[0] - 0.4, x[x.length - 1] + 0.4] }) },
        y: shares ? { range: (_, least) => [Math.max(0, Math.floor((least ?? 0) * 10 - 0.2) / 10), 1] } : {},
      },
      axes: [axis({ size: 28, ...(names && namedAxis(box, x, names)) }), axis({})],
      series: [
        { label: chart.x_label, value: (_, value, __, index) => (index === null ? "–" : (names?.[index] ?? value)) },
        ...chart.lines.map(({ label, strong, dashed }, index): uPlot.Series => {
          const stroke = paint(strong ? "accent" : TONES[(index + TONES.length - 1) % TONES.length]);
          return {
            label,
            stroke,
            width: strong ? 2.5 : 1.5,
            dash: dashed ? [6, 5] : undefined,
            points: { show: Boolean(shares), size: strong ? 8 : 6, fill: stroke },
            value: (_, value) => value?.toFixed(3) ?? "–",
          };
        }),
      ],
    },
    dataOf(chart),
    box,
  );
  new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height: HEIGHT_PX })).observe(box);
  onThemeChange(() => plot.redraw(false, true));
  return (newer) => plot.setData(dataOf(newer));
}
