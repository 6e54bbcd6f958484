/** A report's figures over time. A step with no counts is a gap in the line. */

import uPlot from "uplot";
import { hatchTile } from "../map/hatch";
import { gettext, language } from "../shared/i18n";
import { colour, onThemeChange } from "../shared/theme";
import { dayFormat, formatDuration, hourFormat, timeZone } from "../shared/time";

export interface Series {
  step_s: number;
  edges: number[];
  mean_people: (number | null)[];
  peak_people: (number | null)[];
  over_s: (number | null)[];
  alarms: number[];
  unseen_s: number[];
  limit?: number | null;
}

const DAY_S = 86_400;
const FONT = '12px "Inter Variable", system-ui, sans-serif';
const WHOLE = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 100_000];
const DURATIONS_S = [1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 28_800];

const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(language, { ...options, timeZone });
const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const day = { month: "short", day: "numeric" } as const;

export const paint = (token: string, alpha?: number) => () => colour(token, alpha);
const plain = (_: uPlot, value: number | null) => (value === null ? "–" : value.toLocaleString(language));
const fromZero = (least: number): uPlot.Scale => ({ range: (_, __, most) => [0, Math.max((most ?? 0) * 1.12, least)] });

export function axis(options: uPlot.Axis): uPlot.Axis {
  return {
    font: FONT,
    stroke: paint("muted"),
    grid: { stroke: paint("line", 0.7), width: 1 },
    ticks: { show: false },
    size: 52,
    ...options,
  };
}

function shortDuration(duration_s: number): string {
  if (duration_s && duration_s % 3600 === 0) return gettext("%(hours)s h", { hours: duration_s / 3600 });
  return duration_s && duration_s % 60 === 0
    ? gettext("%(minutes)s min", { minutes: duration_s / 60 })
    : gettext("%(seconds)s s", { seconds: duration_s });
}

/** The stripes are as strong as the share of the step that was unseen. */
function paintUnseen({ ctx, bbox }: uPlot, x: (time: number) => number, { edges, unseen_s }: Series): void {
  ctx.save();
  ctx.fillStyle = ctx.createPattern(
    hatchTile(colour("unknown", 0.35), Math.round(8 * devicePixelRatio)),
    "repeat",
  ) as CanvasPattern;
  unseen_s.forEach((seconds, index) => {
    const [left, right] = [Math.round(x(edges[index])), Math.round(x(edges[index + 1]))];
    ctx.globalAlpha = Math.sqrt(seconds / (edges[index + 1] - edges[index]));
    ctx.fillRect(left, bbox.top, right - left, bbox.height);
  });
  ctx.restore();
}

function chart(
  box: HTMLElement,
  series: Series,
  height: number,
  own: Partial<uPlot.Options>,
  values: (number | null)[][],
): void {
  const { edges, step_s } = series;
  const middles = edges.slice(1).map((end, index) => (edges[index] + end) / 2);
  const stepFormat = format(step_s < DAY_S ? { weekday: "short", ...day, ...clock } : { weekday: "short", ...day });
  const tick = (time: number) =>
    (hourFormat.format(time * 1000) === "00:00" ? dayFormat : hourFormat).format(time * 1000);
  const plot = new uPlot(
    {
      width: box.clientWidth,
      height,
      padding: [8, own.axes?.[1] ? 0 : box.clientWidth > 500 ? 52 : 16, 0, 0],
      tzDate: (time) => uPlot.tzDate(new Date(time * 1000), timeZone),
      cursor: { y: false, drag: { x: false }, sync: { key: "report" } },
      scales: { x: { range: [edges[0], edges[edges.length - 1]] }, ...own.scales },
      axes: [axis({ size: 28, space: 70, values: (_, times) => times.map(tick) }), ...(own.axes ?? [])],
      series: [
        {
          label: gettext("Time"),
          value: (_, __, ___, index) => (index === null ? "–" : stepFormat.format(edges[index] * 1000)),
        },
        ...(own.series ?? []),
      ],
      hooks: { drawClear: [(self) => paintUnseen(self, (time) => self.valToPos(time, "x", true), series)] },
    },
    [middles, ...values],
    box,
  );
  plot.over.addEventListener("click", () => {
    const index = plot.cursor.idx;
    if (index != null && box.dataset.replay) location.assign(`${box.dataset.replay}?at=${edges[index]}`);
  });
  new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height })).observe(box);
  onThemeChange(() => plot.redraw(false, true));
}

/** Each value as a level across its step, so that one with gaps on both sides shows too. */
function levels(edges: number[]): uPlot.Series.PathBuilder {
  return (plot, line) => {
    const [stroke, fill] = [new Path2D(), new Path2D()];
    const values = plot.data[line];
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value == null) continue;
      const [left, right] = [plot.valToPos(edges[index], "x", true), plot.valToPos(edges[index + 1], "x", true)];
      const y = plot.valToPos(value, "y", true);
      fill.rect(left, y, right - left, plot.valToPos(0, "y", true) - y);
      if (values[index - 1] == null) stroke.moveTo(left, y);
      stroke.lineTo(left, y);
      stroke.lineTo(right, y);
    }
    return { stroke, fill };
  };
}

export function chartOccupancy(box: HTMLElement, series: Series): void {
  const { limit, peak_people, mean_people } = series;
  const line = { value: plain, paths: levels(series.edges), points: { show: false } };
  const lines: uPlot.Series[] = [
    { ...line, label: gettext("Most"), stroke: paint("accent", 0.45), fill: paint("accent", 0.07), width: 1 },
    { ...line, label: gettext("Average"), stroke: paint("accent"), fill: paint("accent", 0.18), width: 2 },
  ];
  const values = [peak_people, mean_people];
  if (limit != null) {
    lines.push({ ...line, label: gettext("Limit now"), stroke: paint("over"), dash: [6, 5] });
    values.push(peak_people.map(() => limit));
  }
  chart(box, series, 230, { series: lines, scales: { y: fromZero(2) }, axes: [axis({ incrs: WHOLE })] }, values);
}

export function chartBreaches(box: HTMLElement, series: Series): void {
  const own: Partial<uPlot.Options> = {
    scales: { y: fromZero(10), alarms: fromZero(2) },
    axes: [
      axis({ incrs: DURATIONS_S, values: (_, ticks) => ticks.map(shortDuration) }),
      axis({ scale: "alarms", side: 1, incrs: WHOLE, grid: { show: false } }),
    ],
    series: [
      {
        label: gettext("Time over limit"),
        stroke: paint("over", 0.7),
        fill: paint("over", 0.7),
        width: 0,
        paths: uPlot.paths.bars?.({ size: [0.8, 40, 1] }),
        points: { show: false },
        value: (_, seconds) => (seconds === null ? "–" : formatDuration(seconds)),
      },
      {
        label: gettext("Alarms (right axis)"),
        scale: "alarms",
        stroke: paint("text"),
        paths: () => null,
        points: { show: true, size: 5, fill: paint("text") },
        value: (_, __, ___, index) => (index === null ? "–" : series.alarms[index]),
      },
    ],
  };
  chart(box, series, 170, own, [series.over_s, series.alarms.map((count) => count || null)]);
}
