import { type Areas, fillAreas, hatchAreas } from "../cameras/areas";
import { api, errorText, loadPlan, workshopApi } from "../shared/api";
import { badge, fill, find } from "../shared/dom";
import { bounds, labelPoint } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { PlanPainter, paintLabel, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { PlanDocument, Point } from "../shared/types";
import { Viewport } from "../shared/viewport";

interface BlindSpots {
  floor_blind_share: number;
  blind: Areas;
  zones: { slug: string; blind_share: number; covered: boolean; cameras: Record<string, number> }[];
}

const state = find("#coverage-state", HTMLElement);
const switches = [...document.querySelectorAll<HTMLInputElement>("input[name=camera]")];
const pickers = [...document.querySelectorAll<HTMLButtonElement>("[data-pick]")];
const view = new Viewport(find("#coverage", HTMLCanvasElement), { draw, click: pickNear });
const painter = new PlanPainter(view);
let workshop: PlanDocument | null = null;
let spots: BlindSpots | null = null;
let picked: string | null = null;
let asking = new AbortController();

const switchedOff = (): string[] => switches.filter((box) => !box.checked).map((box) => box.value);
const areasOf = (camera: string): Areas => workshop?.views[camera]?.areas ?? [];

/** Rounded up, so that a zone with any blind spot never reads 0%. */
const percent = (share: number): string => gettext("%(percent)s%%", { percent: Math.ceil(100 * share - 1e-6) });

function draw(ctx: CanvasRenderingContext2D): void {
  if (!workshop) return;
  const off = switchedOff();
  painter.paintFloor(ctx);
  for (const camera of picked ? [] : Object.keys(workshop.views)) {
    if (!off.includes(camera)) fillAreas(ctx, view, areasOf(camera), colour("ok", 0.09));
  }
  if (picked) {
    fillAreas(ctx, view, areasOf(picked), colour("ok", 0.3));
    paintShape(ctx, null, colour("ok"), 2);
  }
  if (spots) hatchAreas(ctx, view, spots.blind, "over");
  painter.paintZones(ctx);
  painter.paintFixtures(ctx, { labels: false, stations: false, lines: false });
  for (const zone of workshop.plan.zones) paintLabel(ctx, zone.name, view.toScreen(labelPoint(zone.polygon)));
  const camera = workshop.plan.cameras.find(({ slug }) => slug === picked);
  if (camera) {
    const [x, y] = workshop.views[camera.slug].position;
    const [left, top] = view.toScreen([x, y]);
    ctx.beginPath();
    ctx.arc(left, top, 8, 0, 2 * Math.PI);
    paintShape(ctx, colour("ok"), colour("surface"), 2);
    paintLabel(ctx, camera.name, [left, top + 18]);
  }
}

function pick(camera: string | null): void {
  picked = camera === picked ? null : camera;
  for (const button of pickers) button.ariaPressed = String(button.dataset.pick === picked);
  view.redraw();
}

function pickNear([x, y]: Point): void {
  const near = Object.entries(workshop?.views ?? {}).find(
    ([, { position }]) => Math.hypot(position[0] - x, position[1] - y) * view.scale < 14,
  );
  pick(near?.[0] ?? null);
}

function showZones({ zones, floor_blind_share }: BlindSpots): void {
  const names = new Map(workshop?.plan.cameras.map(({ slug, name }) => [slug, name]));
  fill(find("#floor-blind", HTMLElement), percent(floor_blind_share));
  for (const zone of zones) {
    const row = document.querySelector(`[data-zone="${zone.slug}"]`);
    if (!row) continue;
    const best = Object.keys(zone.cameras).sort((a, b) => zone.cameras[b] - zone.cameras[a]);
    fill(find("[data-blind]", HTMLElement, row), percent(zone.blind_share));
    fill(find("[data-cameras]", HTMLElement, row), best.map((slug) => names.get(slug)).join(", ") || "–");
    fill(
      find("[data-covered]", HTMLElement, row),
      zone.covered ? badge("ok", "ok", gettext("Covered")) : badge("over", "eye-off", gettext("Not covered")),
    );
  }
}

async function refresh(): Promise<void> {
  asking.abort();
  asking = new AbortController();
  const { signal } = asking;
  const off = switchedOff();
  try {
    if (!workshop) {
      workshop = await loadPlan();
      painter.setPlan(workshop.plan, workshop.views);
      view.fit(
        bounds([...workshop.plan.floor, ...Object.values(workshop.views).map(({ position: [x, y] }): Point => [x, y])]),
      );
    }
    const query = new URLSearchParams(off.map((camera) => ["without", camera]));
    spots = await api<BlindSpots>(workshopApi(`coverage/?${query}`), { signal });
    showZones(spots);
    fill(
      state,
      off.length > 0 && notice("info", gettext("This is how it would be without the cameras that you unticked.")),
    );
  } catch (error) {
    if (!signal.aborted) fill(state, notice("error", errorText(error)));
  }
  view.redraw();
}

for (const box of switches) box.onchange = refresh;
for (const button of pickers) button.onclick = () => pick(button.dataset.pick ?? null);
void refresh();
