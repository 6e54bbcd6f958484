/** What the map shows, and what its 2D and 3D renderers have in common. */

import type { Heat } from "../shared/heat";
import type { CameraStatus, Plan, PlanDocument, Point, Snapshot, ZoneStatus } from "../shared/types";
import type { Walkers } from "./walkers";

export type Mode = "2d" | "3d";
export type Layer = "zones" | "trails" | "heat" | "cameras" | "fields" | "stations" | "lines" | "backdrop" | "hall";

/** Something that can be clicked. The key is its slug, or a person's or a suppression's id. */
export interface Thing {
  kind: "zone" | "camera" | "machine" | "station" | "line" | "person" | "suppression";
  key: string;
}

export interface Scene extends PlanDocument {
  /** Null while nothing is known. */
  snapshot: Snapshot | null;
  walkers: Walkers;
  layers: Record<Layer, boolean>;
  selected: Thing | null;
  heat: Heat | null;
}

export interface Renderer {
  readonly element: HTMLElement;
  /** The plan, the theme or the layers have changed. */
  rebuild(): void;
  /** The snapshot or the selection has changed. */
  refresh(): void;
  draw(): void;
  /** Where a point of the workshop is on the screen; null when it is behind the eye. */
  project(x: number, y: number, z: number): Point | null;
  fit(): void;
  zoomBy(factor: number): void;
  pose(): number[];
  look(pose: number[]): void;
}

/** What a renderer tells the map. */
export interface Host {
  requestFrame(): void;
  moved(): void;
  clicked(floor: Point | null, screen: Point): void;
}

export const ZONE_HEIGHT_M = 2.2;
export const STATION_REACH_M = 1.5;

const UNSEEN: ZoneStatus = { count: null, density: null, state: "unknown", covered: false, limit: null };

export const zoneStatus = (scene: Scene, slug: string): ZoneStatus => scene.snapshot?.zones[slug] ?? UNSEEN;

export function cameraStatus(scene: Scene, slug: string): CameraStatus | null {
  return scene.snapshot?.cameras?.[slug]?.status ?? null;
}

export function isSelected({ selected }: Scene, kind: Thing["kind"], key: string): boolean {
  return selected?.kind === kind && selected.key === key;
}

/** The colour token of a camera's field of view, or null when it is not shown. */
export function fieldTone(scene: Scene, slug: string): string | null {
  if (!scene.layers.fields && !isSelected(scene, "camera", slug)) return null;
  return cameraStatus(scene, slug) === "ok" ? "accent" : "unknown";
}

/** Changes whenever a zone or a field of view must be drawn afresh. */
export function looks(scene: Scene): string {
  return JSON.stringify([
    scene.selected,
    scene.plan.zones.map((zone) => zoneStatus(scene, zone.slug).state),
    scene.plan.cameras.map((camera) => fieldTone(scene, camera.slug)),
  ]);
}

/** The points that a view of the whole workshop must hold. */
export const extent = (plan: Plan): Point[] => [...plan.floor, ...plan.zones.flatMap((zone) => zone.polygon)];

/** How many are seen within arm's reach of a station. */
export function peopleAt({ snapshot }: Scene, [x, y]: Point): number {
  let count = 0;
  for (const person of snapshot?.people ?? [])
    if ((person.x - x) ** 2 + (person.y - y) ** 2 <= STATION_REACH_M ** 2) count++;
  return count;
}
