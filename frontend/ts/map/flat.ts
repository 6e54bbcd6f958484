/** The map from above, on two plain canvases: the plan, which seldom changes, and the people over it. */

import { el } from "../shared/dom";
import { bounds } from "../shared/geometry";
import { heatPicture, paintHeat } from "../shared/heat";
import { gettext } from "../shared/i18n";
import { PlanPainter, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Point } from "../shared/types";
import { freshContext, Viewport } from "../shared/viewport";
import { paintPeople } from "./flat-people";
import { hatchTile } from "./hatch";
import { extent, fieldTone, type Host, isSelected, looks, type Renderer, type Scene, zoneStatus } from "./scene";

const FILL = { ok: 0.09, near: 0.2, over: 0.28, under: 0.24 };

export class Flat implements Renderer {
  private readonly ground = el("canvas", {
    role: "application",
    "aria-label": gettext("Map from above. Arrow keys move it, plus and minus zoom, and 0 shows all of it."),
  });
  private readonly people = el("canvas", { class: "map-people", "aria-hidden": "true" });
  readonly element = el("div", { class: "map-canvas" }, this.ground, this.people);
  private readonly heatCanvas = el("canvas");
  private readonly view: Viewport;
  private readonly painter: PlanPainter;
  private painted = "";

  constructor(
    private readonly scene: Scene,
    host: Host,
  ) {
    this.view = new Viewport(this.ground, {
      draw: (ctx) => {
        this.paintPlan(ctx);
        this.draw();
        host.moved();
      },
      click: (point) => host.clicked(point, this.view.toScreen(point)),
    });
    this.painter = new PlanPainter(this.view);
  }

  rebuild(): void {
    this.painter.setPlan(this.scene.plan, this.scene.views);
  }

  refresh(): void {
    const wanted = looks(this.scene);
    if (wanted !== this.painted || this.scene.heat) this.view.redraw();
    this.painted = wanted;
  }

  draw(): void {
    paintPeople(freshContext(this.people, this.view.width, this.view.height), this.view, this.scene);
  }

  project(x: number, y: number): Point {
    return this.view.toScreen([x, y]);
  }

  fit(): void {
    this.view.fit(bounds(extent(this.scene.plan)), innerWidth > 800 ? [32, 84] : [10, 56]);
  }

  zoomBy(factor: number): void {
    this.view.zoomBy(factor);
  }

  pose(): number[] {
    return [...this.view.centre, this.view.scale];
  }

  look([x, y, scale]: number[]): void {
    this.view.look([x, y], scale);
  }

  private paintPlan(ctx: CanvasRenderingContext2D): void {
    const { scene, view, painter } = this;
    const { backdrop, lines, zones } = scene.layers;
    painter.paintFloor(ctx, { backdrop });
    this.paintFields(ctx);
    if (zones) this.paintZones(ctx);
    if (scene.heat) paintHeat(ctx, view, scene.heat, heatPicture(scene.heat, this.heatCanvas));
    painter.paintFixtures(ctx, { lines, cameras: false, stations: false });
  }

  private paintFields(ctx: CanvasRenderingContext2D): void {
    const { scene, view } = this;
    for (const [slug, { outline }] of Object.entries(scene.views)) {
      const tone = fieldTone(scene, slug);
      if (!tone) continue;
      const chosen = isSelected(scene, "camera", slug);
      view.trace(ctx, outline, true);
      paintShape(ctx, colour(tone, chosen ? 0.16 : 0.04), colour(tone, chosen ? 1 : 0.4), chosen ? 1.5 : 1, [5, 4]);
    }
  }

  private paintZones(ctx: CanvasRenderingContext2D): void {
    const hatch = ctx.createPattern(hatchTile(colour("unknown", 0.3)), "repeat");
    for (const zone of this.scene.plan.zones) {
      const { state } = zoneStatus(this.scene, zone.slug);
      const heavy = state === "over" || state === "under" || isSelected(this.scene, "zone", zone.slug);
      this.view.trace(ctx, zone.polygon, true);
      ctx.lineJoin = "round";
      const paint = `${state}-paint`;
      if (state === "unknown") paintShape(ctx, hatch, colour(paint), heavy ? 3.5 : 1.5, [7, 5]);
      else paintShape(ctx, colour(paint, FILL[state]), colour(paint), heavy ? 3.5 : 1.5);
    }
  }
}
