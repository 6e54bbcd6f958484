/** What follows the snapshot without moving: zones as tinted volumes, cameras' fields of view, and the heat map. */

import {
  CanvasTexture,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  RepeatWrapping,
  SRGBColorSpace,
} from "three";
import { bounds, edges } from "../../shared/geometry";
import { type Heat, heatPicture } from "../../shared/heat";
import type { Point } from "../../shared/types";
import { hatchTile } from "../hatch";
import { fieldTone, isSelected, looks, type Scene, ZONE_HEIGHT_M, zoneStatus } from "../scene";
import { Builder, ordered, SEE_THROUGH, tint } from "./shapes";

const STRENGTH = { ok: 0.5, near: 1, over: 1.6, under: 1.3, unknown: 0.4 };

/** The corners of an outline that reach furthest along each diagonal: the edges of a camera's pyramid. */
function extremes(outline: Point[]): Point[] {
  return [
    [1, 1],
    [1, -1],
    [-1, -1],
    [-1, 1],
  ].map(([dx, dy]) =>
    outline.reduce((best, each) => ((each[0] - best[0]) * dx + (each[1] - best[1]) * dy > 0 ? each : best)),
  );
}

export class Overlays extends Group {
  private readonly sheets = new Mesh(undefined, new MeshBasicMaterial(SEE_THROUGH));
  private readonly unseen = new Mesh(undefined, new MeshBasicMaterial(SEE_THROUGH));
  private readonly volumes = new Mesh(
    undefined,
    new MeshBasicMaterial({ ...SEE_THROUGH, side: DoubleSide, forceSinglePass: true }),
  );
  private readonly lines = new LineSegments(undefined, new LineBasicMaterial(SEE_THROUGH));
  private heat: Mesh<PlaneGeometry, MeshBasicMaterial> | null = null;
  private readonly heatCanvas = document.createElement("canvas");
  private built = "";

  constructor(
    private readonly scene: Scene,
    private readonly origin: Point,
  ) {
    super();
    const hatch = new CanvasTexture(hatchTile("#fff", 64));
    hatch.wrapS = hatch.wrapT = RepeatWrapping;
    this.unseen.material.map = hatch;
    this.add(
      ordered(this.sheets, "zones"),
      ordered(this.unseen, "zones"),
      ordered(this.volumes, "volumes"),
      ordered(this.lines, "volumes"),
    );
  }

  refresh(): void {
    const { scene } = this;
    const wanted = looks(scene);
    if (wanted !== this.built) this.build();
    this.built = wanted;
    if (scene.heat) this.paintHeat(scene.heat);
  }

  private build(): void {
    const parts = [this.sheets, this.unseen, this.volumes, this.lines];
    const builders = parts.map(() => new Builder(this.origin));
    const [sheets, unseen, volumes, lines] = builders;
    this.addFields(sheets, volumes, lines);
    for (const { slug, polygon } of this.scene.layers.zones ? this.scene.plan.zones : []) {
      const { state } = zoneStatus(this.scene, slug);
      const color = tint(`${state}-paint`);
      const strength = STRENGTH[state] + (isSelected(this.scene, "zone", slug) ? 0.5 : 0);
      const { min, max } = bounds(polygon);
      const border_m = Math.min(0.2, Math.hypot(max[0] - min[0], max[1] - min[1]) / 80) * Math.max(0.7, strength);
      if (state === "unknown") unseen.sheet(polygon, 0, color, 0.4);
      else sheets.sheet(polygon, 0, color, 0.17 * strength);
      for (const edge of edges(polygon)) sheets.stripe(edge, border_m, 0, color);
      volumes.sides(polygon, 0, ZONE_HEIGHT_M, color, [0.26 * strength, 0.03 * strength]);
      lines.loop(polygon, ZONE_HEIGHT_M, color, Math.min(1, 0.6 * strength));
    }
    parts.forEach((part, index) => {
      part.geometry.dispose();
      part.geometry = builders[index].geometry();
    });
  }

  private addFields(sheets: Builder, volumes: Builder, lines: Builder): void {
    for (const [slug, { position, outline }] of Object.entries(this.scene.views)) {
      const tone = fieldTone(this.scene, slug);
      if (!tone || outline.length < 3) continue;
      const color = tint(tone);
      const strength = isSelected(this.scene, "camera", slug) ? 3 : 1;
      const [x, y, z] = position;
      sheets.sheet(outline, 0, color, 0.05 * strength);
      lines.loop(outline, 0, color, 0.33 * strength);
      for (const { start, end } of edges(extremes(outline))) {
        lines.vertex([x, y], z, color, 0.3 * strength).vertex(start, 0, color, 0.08 * strength);
        volumes
          .vertex([x, y], z, color, 0.08 * strength)
          .vertex(start, 0, color, 0)
          .vertex(end, 0, color, 0);
      }
    }
  }

  private paintHeat(heat: Heat): void {
    heatPicture(heat, this.heatCanvas);
    if (!this.heat) {
      const [width, depth] = [heat.columns * heat.cell_m, heat.rows * heat.cell_m];
      const map = new CanvasTexture(this.heatCanvas);
      map.colorSpace = SRGBColorSpace;
      this.heat = new Mesh(
        new PlaneGeometry(width, depth),
        new MeshBasicMaterial({ map, transparent: true, depthWrite: false }),
      );
      this.heat.position.set(
        heat.origin[0] + width / 2 - this.origin[0],
        heat.origin[1] + depth / 2 - this.origin[1],
        0,
      );
      this.add(ordered(this.heat, "heat"));
    }
    (this.heat.material.map as CanvasTexture).needsUpdate = true;
  }
}
