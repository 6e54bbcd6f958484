/** Each zone's label. It stands just outside the zone, on the side away from the floor's middle, to cover few people. */

import { el, icon } from "../shared/dom";
import { between, bounds, clamp, crossings, labelPoint } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import type { Point, Zone, ZoneStatus } from "../shared/types";
import { update } from "./rows";
import { isSelected, type Renderer, type Scene, type Thing, ZONE_HEIGHT_M, zoneStatus } from "./scene";
import { countText, densityText, isBreach, stateText, zonesByUrgency } from "./words";

const GAP_PX = 3;
/** From the zone's edge to its label: the length of the label's pointer. */
const POINTER_PX = 5;
/** Labels shrink to their counts unless the stage has this many times their area. */
const ROOMINESS = 5;

interface Label {
  element: HTMLButtonElement;
  middle: Point;
  /** As last measured in full and as a bare count. */
  sizes: { full: Point; brief: Point };
}

interface Anchor {
  at: Point;
  /** The label hangs under this point instead of standing on it. */
  below: boolean;
  /** The middle of as much of the zone as is on the stage. */
  within: Point;
}

export type Box = [left: number, top: number, right: number, bottom: number];

const overlap = (a: Box, b: Box) =>
  a[0] < b[2] + GAP_PX && b[0] < a[2] + GAP_PX && a[1] < b[3] + GAP_PX && b[1] < a[3] + GAP_PX;

export function zoneCount(status: ZoneStatus): HTMLElement {
  const limit = status.limit === null ? null : el("small", {}, `/${status.limit}`);
  return el("span", { class: "map-count" }, el("b", {}, countText(status.count, status.covered)), limit);
}

export function unverifiedMark({ verified }: ZoneStatus): HTMLElement | null {
  return verified === false
    ? el("span", { class: "map-unverified" }, icon("walk"), el("span", {}, gettext("Unverified")))
    : null;
}

export class ZoneLabels {
  private labels = new Map<string, Label>();
  private readonly observer: ResizeObserver;
  private order = "";
  private floor = bounds([]);

  constructor(
    private readonly layer: HTMLElement,
    private readonly scene: Scene,
    private readonly select: (thing: Thing) => void,
    private readonly displaced: () => void,
  ) {
    this.observer = new ResizeObserver((entries) => {
      for (const { target, borderBoxSize } of entries) {
        const label = this.labels.get((target as HTMLElement).dataset.zone ?? "");
        const [{ inlineSize, blockSize }] = borderBoxSize;
        if (label && inlineSize)
          label.sizes[target.hasAttribute("data-brief") ? "brief" : "full"] = [inlineSize, blockSize];
      }
      displaced();
    });
  }

  rebuild(): void {
    this.observer.disconnect();
    this.floor = bounds(this.scene.plan.floor);
    const before = this.labels;
    this.labels = new Map();
    for (const { slug, polygon } of this.scene.layers.zones ? this.scene.plan.zones : []) {
      const element = before.get(slug)?.element ?? el("button", { "data-zone": slug });
      const sizes = before.get(slug)?.sizes ?? { full: [150, 44], brief: [60, 28] };
      element.onclick = () => this.select({ kind: "zone", key: slug });
      this.labels.set(slug, { element, sizes, middle: labelPoint(polygon) });
      this.observer.observe(element);
    }
    this.layer.replaceChildren(...[...this.labels.values()].map((label) => label.element));
  }

  refresh(): void {
    let order = "";
    for (const { slug, name } of this.scene.plan.zones) {
      const element = this.labels.get(slug)?.element;
      const status = zoneStatus(this.scene, slug);
      const selected = isSelected(this.scene, "zone", slug);
      order += status.state;
      if (!element) continue;
      update(element, [name, selected, { ...status, last_seen: null }], () => {
        element.className = `map-zone ${status.state}`;
        element.dataset.state = status.state;
        element.ariaExpanded = String(selected);
        const state = el("span", { class: "map-state" }, icon(status.state), el("span", {}, stateText(status)));
        const density = el("span", { class: "map-density" }, densityText(status));
        return [
          el("span", { class: "map-name" }, name),
          zoneCount(status),
          el("span", { class: "map-facts" }, state, density),
          unverifiedMark(status),
        ];
      });
    }
    if (order !== this.order) this.displaced();
    this.order = order;
  }

  /** The most urgent get their places first; the others step aside, then shrink, and the calm ones at last give way. */
  place(renderer: Renderer, stage: Point, controls: Box[]): void {
    const taken = [...controls];
    const labels = [...this.labels.values()];
    const roomy =
      labels.reduce((sum, { sizes }) => sum + sizes.full[0] * sizes.full[1], 0) * ROOMINESS < stage[0] * stage[1];
    for (const zone of zonesByUrgency(this.scene)) {
      const label = this.labels.get(zone.slug);
      if (!label) continue;
      const anchor = this.anchor(zone, label, renderer, stage);
      const urgent = isBreach(zoneStatus(this.scene, zone.slug).state);
      const forms = roomy || urgent ? (["full", "brief"] as const) : (["brief"] as const);
      const choices = anchor
        ? forms.flatMap((form) => places(anchor, label.sizes[form], stage).map((box) => ({ form, box })))
        : [];
      const chosen =
        choices.find(({ box }) => !taken.some((other) => overlap(box, other))) ?? (urgent ? choices[0] : null);
      label.element.style.visibility = chosen ? "" : "hidden";
      if (!chosen || !anchor) continue;
      label.element.dataset.points = anchor.below ? "up" : "down";
      taken.push(chosen.box);
      label.element.style.setProperty("--pointer", `${Math.round(anchor.at[0] - chosen.box[0])}px`);
      label.element.toggleAttribute("data-brief", chosen.form === "brief");
      label.element.style.translate = `${Math.round(chosen.box[0])}px ${Math.round(chosen.box[1])}px`;
    }
  }

  private anchor(zone: Zone, { middle }: Label, renderer: Renderer, [width, height]: Point): Anchor | null {
    const { min: from, max: to } = this.floor;
    const below =
      (renderer.project(...middle, 0)?.[1] ?? 0) > (renderer.project(...between(from, to), 0)?.[1] ?? height) + 1;
    const z = below ? 0 : ZONE_HEIGHT_M;
    const centre = renderer.project(...middle, z);
    const outline = zone.polygon.map(([x, y]) => renderer.project(x, y, z)).filter((point) => point !== null);
    const { min, max } = bounds(outline);
    if (!centre || max[0] < 0 || max[1] < 0 || min[0] > width || min[1] > height) return null;
    const levels = crossings(
      outline.map(([x, y]) => [y, x]),
      centre[0],
    );
    const edge = below ? levels.find((y) => y >= centre[1]) : levels.findLast((y) => y <= centre[1]);
    const within = between(
      [Math.max(0, min[0]), Math.max(0, min[1])],
      [Math.min(width, max[0]), Math.min(height, max[1])],
    );
    return { at: [centre[0], edge ?? centre[1]], below, within };
  }
}

/** Where a label may go, best first: beside its zone's edge, and then inside it. */
function places({ at: [x, y], below, within }: Anchor, [width, height]: Point, stage: Point): Box[] {
  const beside = (across: number, inwards = 0): Point => {
    const away = height * (0.5 - inwards) + POINTER_PX;
    return [x + across * width, y + (below ? away : -away)];
  };
  const middles = [beside(0), beside(-0.3), beside(0.3), beside(0, 0.3), beside(0, 0.6), beside(0, 1.2), within];
  return middles.map(([u, v]) => {
    const left = clamp(u - width / 2, GAP_PX, stage[0] - width - GAP_PX);
    const top = clamp(v - height / 2, GAP_PX, stage[1] - height - GAP_PX);
    return [left, top, left + width, top + height];
  });
}
