/** The muster view. Whatever it cannot confirm this very moment, it shows as a last count. */

import { hatchTile } from "../map/hatch";
import { countText } from "../map/words";
import { api, loadPlan, workshopApi } from "../shared/api";
import { badge, el, fill, find, icon, readJson } from "../shared/dom";
import { bounds, labelPoint } from "../shared/geometry";
import { gettext, ngettext } from "../shared/i18n";
import { PlanPainter, paintLabel, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import { formatMoment, formatTime } from "../shared/time";
import type { Plan, Point } from "../shared/types";
import { Viewport } from "../shared/viewport";

interface Sighting {
  count: number;
  time: number;
  covered: boolean;
}

interface Area {
  slug: string;
  name: string;
  status: "occupied" | "unseen" | "clear";
  count: number | null;
  covered: boolean;
  verified: boolean;
  earlier: Sighting[];
}

interface Muster {
  time: number;
  live: boolean;
  total: number | null;
  lower_bound: boolean;
  areas: Area[];
  positions: Point[];
  plan_version: number;
}

const EVERY_MS = 1000;
const STALE_MS = 4000;
const TONES = { occupied: "over", unseen: "unknown", clear: "ok" };

let latest = readJson<Muster>("muster");
let shown = latest;
let heardAt = performance.now();
let plan: Plan | null = null;
let planVersion = 0;
const view = new Viewport(find("#floor", HTMLCanvasElement), { draw });
const painter = new PlanPainter(view);

/** The last answer, once it is too old to be trusted. */
function outdated(muster: Muster): Muster {
  const areas = muster.areas.map(({ count, covered, earlier, ...area }): Area => {
    const last = count === null ? [] : [{ count, covered, time: muster.time }];
    return { ...area, status: "unseen", count: null, covered: false, earlier: [...earlier, ...last] };
  });
  return { ...muster, live: false, total: null, lower_bound: true, areas, positions: [] };
}

function areaCard({ slug, name, status, count, covered, verified, earlier }: Area): HTMLElement {
  const told = earlier.map((sighting) => {
    const fields = { count: sighting.count, time: formatMoment(sighting.time) };
    const text = sighting.covered
      ? gettext("Last count: %(count)s at %(time)s", fields)
      : gettext("At least %(count)s at %(time)s", fields);
    return el("p", { class: sighting.count ? "muster-last over toned" : "muster-last" }, text);
  });
  const marks = [
    status === "occupied" && badge("over", "person", gettext("People inside")),
    status === "clear" && badge("ok", "ok", gettext("No one seen")),
    !covered && badge("unknown", "eye-off", count === null ? gettext("Cannot be seen") : gettext("Partly seen")),
    !verified && badge("near", "warning", gettext("Unverified")),
  ];
  return el(
    "li",
    { class: `card muster-area ${TONES[status]}`, "data-area": slug, "data-status": status },
    el("h2", {}, name),
    el("strong", {}, countText(count, covered)),
    el("div", { class: "row" }, ...marks),
    ...told,
    count === null && !told.length && el("p", { class: "muster-last" }, gettext("Never counted")),
  );
}

function verdict({ live, total, lower_bound, areas }: Muster, lost: boolean): string {
  if (lost)
    return gettext("No answer from the server since %(time)s. These are the last counts.", {
      time: formatMoment(latest.time),
    });
  if (!live) return gettext("Counting has stopped. These are the last counts.");
  if (total === null) return gettext("No camera is working. These are the last counts.");
  if (!lower_bound)
    return total ? gettext("Every area is in view.") : gettext("Every area is in view, and no one is seen.");
  const unseen = Math.max(areas.filter((area) => !area.covered).length, 1);
  return ngettext(
    "This is a lower bound: %(count)s area is not in full view.",
    "This is a lower bound: %(count)s areas are not in full view.",
    unseen,
  );
}

function render(): void {
  const lost = performance.now() - heardAt > STALE_MS;
  shown = lost ? outdated(latest) : latest;
  const { total, lower_bound } = shown;
  const number = countText(total, !lower_bound);
  const box = find("#total", HTMLElement);
  box.className = `card muster-total ${total ? "over" : lower_bound ? "unknown" : "ok"}`;
  const sentence = verdict(shown, lost);
  fill(
    box,
    el("strong", {}, number),
    el(
      "div",
      {},
      el("h2", {}, gettext("Still on site")),
      el("p", {}, icon(lower_bound ? "warning" : "eye"), " ", sentence),
    ),
    el("span", { class: "muted" }, formatTime(shown.time)),
  );
  fill(find("#areas", HTMLElement), ...shown.areas.map(areaCard));
  const [announcement, words] = [find("#announcement", HTMLElement), `${gettext("Still on site")}: ${number}`];
  if (announcement.textContent !== words) announcement.textContent = words;
  view.redraw();
}

function draw(ctx: CanvasRenderingContext2D): void {
  if (!plan) return;
  const stripes = ctx.createPattern(hatchTile(colour("unknown", 0.3)), "repeat");
  const areas = new Map(shown.areas.map((area) => [area.slug, area]));
  painter.paintFloor(ctx);
  for (const { slug, polygon } of [{ slug: "", polygon: plan.floor }, ...plan.zones]) {
    const area = areas.get(slug);
    if (!area) continue;
    view.trace(ctx, polygon, true);
    if (slug)
      for (const tint of [colour("floor"), colour(TONES[area.status], 0.16)])
        paintShape(ctx, tint, colour(TONES[area.status]), 1.5);
    if (!area.covered) paintShape(ctx, stripes, colour("unknown"));
  }
  painter.paintFixtures(ctx, { cameras: false, stations: false, lines: false, labels: false });
  for (const zone of plan.zones) paintLabel(ctx, zone.name, view.toScreen(labelPoint(zone.polygon)));
  for (const position of shown.positions) {
    ctx.beginPath();
    ctx.arc(...view.toScreen(position), 5.5, 0, 2 * Math.PI);
    paintShape(ctx, colour("over"), colour("surface"), 1.5);
  }
}

async function followPlan(): Promise<void> {
  if (planVersion === latest.plan_version) return;
  planVersion = latest.plan_version;
  try {
    plan = (await loadPlan()).plan;
    painter.setPlan(plan);
    view.fit(bounds([...plan.floor, ...plan.zones.flatMap((zone) => zone.polygon)]));
  } catch {
    planVersion = 0;
  }
}

async function poll(): Promise<void> {
  void followPlan();
  try {
    latest = await api(workshopApi("muster/"), { signal: AbortSignal.timeout(STALE_MS) });
    heardAt = performance.now();
    render();
  } catch {
    // The timer below shows it, however the call fails or hangs.
  }
  setTimeout(poll, EVERY_MS);
}

setInterval(() => performance.now() - heardAt > STALE_MS && render(), 500);
render();
void poll();
