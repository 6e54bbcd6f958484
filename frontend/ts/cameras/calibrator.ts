/** The calibration page: spots are matched between picture and plan, and the server solves the camera as they change. */

import { api, errorText, workshopApi } from "../shared/api";
import { fill, find } from "../shared/dom";
import { bounds, distance } from "../shared/geometry";
import { gettext, ngettext } from "../shared/i18n";
import { toSend } from "../shared/numbers";
import { PlanPainter, paintLabel, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Plan, Point } from "../shared/types";
import { fillAreas, traceLines } from "./areas";
import { type Pair, Pairs } from "./pairs";
import { Pane } from "./pane";
import { showPairs, showVerdict, type Verdict } from "./verdict";

export interface Still {
  version: string;
  url: string;
  image_size: Point;
}

export interface Stored extends Verdict {
  image_size: Point;
  points: Required<Pair>[];
  height_m: number | null;
  reference: Still | null;
}

const FEWEST = 4;
const SNAP_PX = 8;
/** On a plan seen from afar, a few pixels are enough to spoil a calibration. */
const FARTHEST_SNAP_M = 0.2;
const SOLVE_AFTER_MS = 150;
/** Fixed, since they lie on a photograph, whatever the theme. */
const INKS = { grid: "#4df0c0", zones: "#7cc4ff", fixtures: "#ffe14d" } as const;

export class Calibrator {
  readonly pairs = new Pairs((settled) => this.changed(settled));
  readonly picturePane: Pane;
  readonly planPane: Pane;
  /** Something has changed that is not saved. */
  dirty = false;
  private verdict: Verdict;
  /** Stands for the newest question to the server, until its answer is in. */
  private solving: symbol | null = null;
  size: Point;
  private picture: HTMLImageElement | null = null;
  still: Still | null = null;
  private readonly corners: Point[];
  private readonly painter: PlanPainter;
  private readonly height = find("#height", HTMLInputElement);
  private readonly grid = find("#grid", HTMLInputElement);

  constructor(
    private readonly camera: string,
    plan: Plan,
    private readonly stored: Stored,
  ) {
    this.size = stored.image_size;
    this.verdict = stored;
    this.pairs.all = [...stored.points];
    this.height.value = String(stored.height_m ?? "");
    this.corners = [
      ...[plan.floor, ...plan.machines.map((each) => each.polygon), ...plan.zones.map((each) => each.polygon)].flat(),
      ...[...plan.walls, ...plan.doors].flatMap(({ start, end }) => [start, end]),
    ];
    const shared = {
      suspect: () => (this.verdict.assessment?.good === false ? this.verdict.assessment.worst : null),
      selected: () => this.show(),
    };
    this.picturePane = new Pane(find("#picture", HTMLCanvasElement), "pixel", this.pairs, {
      ...shared,
      nudge: 0.5,
      paint: (ctx) => this.paintPicture(ctx),
      settle: (point) => this.inPicture(point),
    });
    this.planPane = new Pane(find("#plan", HTMLCanvasElement), "floor", this.pairs, {
      ...shared,
      nudge: 0.01,
      paint: (ctx) => this.paintPlan(ctx),
      settle: (point, event) => this.onPlan(point, !event.altKey),
    });
    this.painter = new PlanPainter(this.planPane.view);
    this.painter.setPlan(plan);
    this.planPane.view.fit(bounds(plan.floor), 36);
    this.height.oninput = () => this.changed(true);
    this.grid.onchange = () => this.show();
    this.show();
  }

  async setStill(still: Still): Promise<void> {
    const picture = new Image();
    picture.src = still.url;
    await picture.decode();
    const scale: Point = [still.image_size[0] / this.size[0], still.image_size[1] / this.size[1]];
    const resized = scale[0] !== 1 || scale[1] !== 1;
    if (resized || !this.picture) this.picturePane.view.fit(bounds([[0, 0], still.image_size]), 12);
    this.picture = picture;
    this.still = still;
    this.size = still.image_size;
    if (resized && this.pairs.all.length) {
      this.pairs.rescale(scale);
      this.solve();
    }
    this.show();
  }

  /** False when the height is open and the user would rather enter it than have it assumed. */
  heightSettled(): boolean {
    const { assessment } = this.verdict;
    if (!assessment?.height_is_open) return true;
    const question = gettext(
      "Save without the mounting height? %(length)s m is assumed. If that is far off, people near the edges of the picture are misplaced by up to a metre.",
      { length: assessment.height_m.toFixed(1) },
    );
    this.height.focus();
    return confirm(question);
  }

  /** Points that nobody touched are not sent, so the calibration, and the walk tests that rest on it, stay as they are. */
  async save(): Promise<void> {
    const body = { still: this.still?.version, ...(this.keeping ? {} : this.marked()) };
    await api(workshopApi(`cameras/${this.camera}/calibration/`), { method: "PUT", body });
    this.dirty = false;
  }

  private get keeping(): boolean {
    return Boolean(this.stored.overlay) && !this.dirty;
  }

  private marked() {
    return { points: this.pairs.whole, image_size: this.size, height_m: toSend(this.height.value) };
  }

  private changed(settled: boolean): void {
    this.dirty = true;
    if (settled) this.solve();
    this.show();
  }

  private solve(): void {
    this.solving = null;
    if (this.pairs.whole.length < FEWEST) {
      this.verdict = {};
      return;
    }
    const solving = Symbol();
    this.solving = solving;
    setTimeout(async () => {
      if (this.solving !== solving) return;
      const call = { body: this.marked() };
      const verdict = await api<Verdict>(workshopApi("calibration-trials/"), call).catch((error) => ({
        problem: errorText(error),
      }));
      if (this.solving !== solving) return;
      this.solving = null;
      this.verdict = verdict;
      this.show();
    }, SOLVE_AFTER_MS);
  }

  private show(): void {
    const { pairs, verdict } = this;
    const box = find("#verdict", HTMLElement);
    box.ariaBusy = String(Boolean(this.solving));
    if (!this.solving) showVerdict(box, verdict);
    showPairs(find("#pairs", HTMLElement), pairs, verdict, (index) => this.reveal(index));
    fill(find("#prompt", HTMLElement), this.prompt());
    find("#picture-stage", HTMLElement).classList.toggle("cameras-awaited", pairs.awaited === "pixel");
    find("#plan-stage", HTMLElement).classList.toggle("cameras-awaited", pairs.awaited === "floor");
    find("#undo", HTMLButtonElement).disabled = !pairs.canUndo;
    find("#redo", HTMLButtonElement).disabled = !pairs.canRedo;
    find("#clear", HTMLButtonElement).disabled = !pairs.all.length;
    find("#save", HTMLButtonElement).disabled = !(this.still && verdict.overlay && !this.solving);
    this.picturePane.view.redraw();
    this.planPane.view.redraw();
  }

  private prompt(): string {
    const { awaited, all, whole } = this.pairs;
    if (awaited === "floor")
      return gettext("Now click the same spot on the plan (point %(number)s).", { number: all.length });
    if (awaited === "pixel")
      return gettext("Now click the same spot in the picture (point %(number)s).", { number: all.length });
    if (this.keeping)
      return gettext(
        "If the grid still fits the floor, save to keep this calibration with this picture. Otherwise correct it with points.",
      );
    if (!all.length)
      return gettext(
        "Click a spot on the floor in the picture that you can also find on the plan, such as the foot of a pillar or a machine's corner.",
      );
    const missing = FEWEST - whole.length;
    if (missing > 0)
      return ngettext(
        "Mark %(count)s more spot, far from the others.",
        "Mark %(count)s more spots, far from the others.",
        missing,
      );
    return gettext("Add more spots or drag one to correct it. Save when the grid fits the floor.");
  }

  private reveal(index: number): void {
    const { pixel, floor } = this.pairs.all[index];
    this.pairs.selected = index;
    if (pixel) this.picturePane.view.look(pixel, Math.max(this.picturePane.view.scale, 2));
    if (floor) this.planPane.view.look(floor, Math.max(this.planPane.view.scale, 60));
    this.show();
  }

  private inPicture([u, v]: Point): Point | null {
    const inside = this.picture && u >= 0 && v >= 0 && u <= this.size[0] && v <= this.size[1];
    return inside ? [Number(u.toFixed(1)), Number(v.toFixed(1))] : null;
  }

  private onPlan(point: Point, snap: boolean): Point {
    const reach = snap ? Math.min(FARTHEST_SNAP_M, SNAP_PX / this.planPane.view.scale) : 0;
    const near = this.corners.filter((corner) => distance(corner, point) < reach);
    const [x, y] = near.sort((a, b) => distance(a, point) - distance(b, point))[0] ?? point;
    return [Number(x.toFixed(3)), Number(y.toFixed(3))];
  }

  private paintPicture(ctx: CanvasRenderingContext2D): void {
    const { view } = this.picturePane;
    const { overlay } = this.verdict;
    if (!this.picture) return;
    view.drawImage(ctx, this.picture, [0, 0], this.size);
    if (!overlay || !this.grid.checked) return;
    // An imported calibration keeps its own resolution.
    const [width, height] = this.verdict === this.stored ? this.stored.image_size : this.size;
    const scaled = ([u, v]: Point): Point => [(u * this.size[0]) / width, (v * this.size[1]) / height];
    for (const part of ["grid", "zones", "fixtures"] as const) {
      traceLines(
        ctx,
        view,
        overlay[part].map((line) => line.map(scaled)),
      );
      paintShape(ctx, null, "#0004", part === "grid" ? 2 : 3.5);
      paintShape(ctx, null, INKS[part], part === "grid" ? 0.7 : 1.5);
    }
  }

  private paintPlan(ctx: CanvasRenderingContext2D): void {
    const { view } = this.planPane;
    const { overlay } = this.verdict;
    this.painter.paint(ctx, { cameras: false, stations: false, lines: false });
    if (!overlay) return;
    fillAreas(ctx, view, overlay.floor_in_view, colour("ok", 0.14));
    paintShape(ctx, null, colour("ok"), 1.5, [5, 4]);
    const [x, y] = view.toScreen([overlay.position[0], overlay.position[1]]);
    ctx.beginPath();
    ctx.arc(x, y, 6, 0, 2 * Math.PI);
    paintShape(ctx, colour("ok"), colour("surface"), 2);
    paintLabel(ctx, gettext("Camera"), [x, y + 16]);
  }
}
