/** The Pareto, the yield trend and the p-chart. */

import uPlot from "uplot";
import { axis, paint } from "../reports/charts";
import { gettext, language } from "../shared/i18n";
import { onThemeChange } from "../shared/theme";
import { dayFormat, formatDate, formatDateTime, hourFormat, timeZone } from "../shared/time";

interface Group {
  start: number;
  passed: number;
  conceded: number;
  failed: number;
  pending: number;
  pass_rate: number | null;
  lower: number | null;
  upper: number | null;
  signal: string;
}

export interface Figures {
  step_hours: number;
  groups: Group[];
  centre: number | null;
  pareto: { title: string; count: number; cumulative: number }[];
}

const percentFormat = new Intl.NumberFormat(language, { style: "percent", maximumFractionDigits: 1 });
const isoDay = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeZone }); // Swedish writes 2026-03-01

export const percent = (share: number | null): string => (share === null ? "–" : percentFormat.format(share));
export const shareAxis = (more: uPlot.Axis = {}) => axis({ values: (_, ticks) => ticks.map(percent), ...more });

export function line(label: string, token: string, more: uPlot.Series = {}): uPlot.Series {
  return {
    label,
    stroke: paint(token),
    width: 2,
    points: { show: false },
    value: (_, share) => percent(share),
    ...more,
  };
}

export function draw(
  box: HTMLElement,
  height: number,
  own: Omit<uPlot.Options, "width" | "height">,
  data: uPlot.AlignedData,
) {
  const common = { width: box.clientWidth, height, cursor: { y: false, drag: { x: false } } };
  const plot = new uPlot({ ...common, padding: [10, 20, 0, 0], ...own }, data, box);
  new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height })).observe(box);
  onThemeChange(() => plot.redraw(false, true));
  return plot;
}

/** Groups stand side by side, so that nights and weekends leave no gaps. */
function byGroup(
  box: HTMLElement,
  height: number,
  figures: Figures,
  range: uPlot.Scale.Range,
  series: [uPlot.Series, (group: Group) => number | null][],
): void {
  const { groups, step_hours } = figures;
  const tick = (index: number) => {
    const time = groups[index]?.start * 1000;
    return time ? dayFormat.format(time) + (step_hours === 1 ? `\n${hourFormat.format(time)}` : "") : "";
  };
  const when = step_hours === 1 ? formatDateTime : formatDate;
  const incrs = [1, 2, 3, 6, 12, 24, 48, 100, 200, 500, 1000, 5000];
  const plot = draw(
    box,
    height,
    {
      scales: { x: { time: false, range: [-0.5, groups.length - 0.5] }, y: { range } },
      axes: [axis({ size: 44, space: 64, incrs, values: (_, ticks) => ticks.map(tick) }), shareAxis()],
      series: [
        { label: gettext("Time"), value: (_, index) => (index === null ? "–" : when(groups[index].start)) },
        ...series.map(([look]) => look),
      ],
    },
    [groups.map((_, index) => index), ...series.map(([, of]) => groups.map(of))],
  );
  const failures = document.querySelector<HTMLAnchorElement>("#failures");
  if (!failures) return;
  plot.over.style.cursor = "pointer";
  plot.over.addEventListener("click", () => {
    const group = groups[plot.cursor.idx ?? -1];
    if (!group) return;
    const url = new URL(failures.href);
    for (const name of ["first_day", "last_day"]) url.searchParams.set(name, isoDay.format(group.start * 1000));
    location.assign(url);
  });
}

const dots = (token: string, size: number): uPlot.Series.Points => ({ show: true, size, fill: paint(token) });

export function chartYield(box: HTMLElement, figures: Figures): void {
  const look = line(gettext("Yield"), "ok-paint", { points: dots("ok-paint", 4) });
  byGroup(box, 340, figures, (_, least) => [Math.max(0, (least ?? 0) - 0.03), 1], [[look, (group) => group.pass_rate]]);
}

export function chartControl(box: HTMLElement, figures: Figures): void {
  const rate = ({ passed, conceded, failed, pending }: Group) =>
    (conceded + failed) / (passed + conceded + failed + pending);
  const limit = { width: 1, dash: [6, 4], paths: uPlot.paths.stepped?.({ align: 1, alignGaps: 0 }) };
  byGroup(box, 280, figures, (_, __, most) => [0, Math.min(1, Math.max((most ?? 0) * 1.1, 0.01))], [
    [line(gettext("Defective"), "accent", { points: dots("accent", 5) }), rate],
    [line(gettext("Centre line"), "muted", { width: 1 }), () => figures.centre],
    [line(gettext("Upper limit"), "over", limit), (group) => group.upper],
    [line(gettext("Lower limit"), "unknown-paint", limit), (group) => group.lower],
    [
      line(gettext("Out of control"), "over-paint", { paths: () => null, points: dots("over-paint", 11) }),
      (group) => (group.signal ? rate(group) : null),
    ],
  ]);
}

export function chartPareto(box: HTMLElement, { pareto }: Figures): void {
  const total = pareto.reduce((sum, cause) => sum + cause.count, 0);
  const bars = { fill: paint("accent", 0.75), width: 0, paths: uPlot.paths.bars?.({ size: [0.7, 70] }) };
  const named = box.clientWidth / pareto.length > 130;
  const name = (rank: number) => (named ? (pareto[rank - 1]?.title.slice(0, 16) ?? "") : rank);
  draw(
    box,
    200,
    {
      legend: { show: false },
      scales: { x: { time: false, range: [0.5, pareto.length + 0.5] }, y: { range: [0, 1] } },
      axes: [
        axis({ size: 28, space: 16, incrs: [1, 5, 10], grid: { show: false }, values: (_, ranks) => ranks.map(name) }),
        shareAxis(),
      ],
      series: [{}, line("", "accent", bars), line("", "near-paint", { points: dots("near-paint", 7) })],
    },
    [
      pareto.map((_, index) => index + 1),
      pareto.map((cause) => cause.count / total),
      pareto.map((cause) => cause.cumulative),
    ],
  );
}
