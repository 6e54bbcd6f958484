/** The workshop plan and its snapshots as the API gives them. Floor coordinates are metres. */

export type Point = [number, number];

export interface Named {
  slug: string;
  name: string;
}

export interface Segment {
  start: Point;
  end: Point;
}

export interface Wall extends Segment {
  height_m: number;
  thickness_m: number;
}

export interface Door extends Named, Segment {}

export interface Line extends Named, Segment {}

export interface Machine extends Named {
  polygon: Point[];
  height_m: number;
  kind: "machine" | "bench" | "rack";
}

export interface Workstation extends Named {
  position: Point;
  kind: "work" | "inspection";
}

export interface Limits {
  max_people: number | null;
  warn_people: number | null;
  max_density: number | null;
  no_lone_working: boolean;
  no_entry: boolean;
  max_stay_s: number | null;
}

export interface Operation extends Named, Limits {}

export interface Zone extends Named, Limits {
  polygon: Point[];
  hold_s: number;
  release_s: number;
  operations: Operation[];
}

export interface Camera extends Named {
  image_size: [number, number];
  fps: number;
  calibration: object | null;
  recording: boolean;
  counts_people: boolean;
}

export interface Backdrop {
  asset: string;
  top_left: Point;
  size_m: [number, number];
}

export interface HallModel {
  asset: string;
  origin: Point;
  rotation_deg: number;
  scale: number;
}

export interface Plan extends Named {
  time_zone: string;
  simulated: boolean;
  floor: Point[];
  cameras: Camera[];
  zones: Zone[];
  walls: Wall[];
  doors: Door[];
  machines: Machine[];
  workstations: Workstation[];
  lines: Line[];
  backdrop: Backdrop | null;
  hall_model: HallModel | null;
}

export interface CameraView {
  position: [number, number, number];
  /** The optical axis, of unit length. */
  forward: [number, number, number];
  /** One ring round all that the camera sees of the floor; it may be empty. */
  outline: Point[];
  /** The same without the shadows of walls and machines: each area is an outer ring and then its holes. */
  areas: Point[][][];
}

export interface PlanDocument {
  version: number;
  valid_from?: number | null;
  valid_until?: number | null;
  plan: Plan;
  views: Record<string, CameraView>;
}

export type ZoneState = "ok" | "near" | "over" | "under" | "unknown";

export type CameraStatus = "ok" | "offline" | "frozen" | "dark" | "blocked" | "moved" | "lagging" | "uncalibrated";

export interface Person {
  id: number;
  x: number;
  y: number;
  vx?: number;
  vy?: number;
}

export interface ZoneStatus {
  count: number | null;
  density: number | null;
  state: ZoneState;
  covered: boolean;
  limit: number | null;
  breaches?: string[];
  operation?: string | null;
  operation_name?: string | null;
  verified?: boolean;
  last_count?: number | null;
  last_seen?: number | null;
}

export interface CameraHealth {
  status: CameraStatus;
  disagrees?: boolean;
  fps?: number;
  dropped?: number;
  slowed?: boolean;
  problem?: { template: string; fields: Record<string, unknown> } | null;
}

export interface Crowd {
  x: number;
  y: number;
  radius_m: number;
  count: number;
}

export interface OpenAlarm {
  /** Null while the database will not take the alarm. */
  id: number | null;
  key: string;
  kind: string;
  subject: string;
  name: string;
  opened: number;
  acknowledged: boolean;
  escalated: boolean;
  recording: boolean;
  simulated: boolean;
  x: number | null;
  y: number | null;
  value: number | null;
  limit: number | null;
  /** By language, for the kinds that the engine does not judge. */
  detail?: Record<string, string>;
}

/** A confirmed false detection. While it is paused, whatever is detected there counts. */
export interface Suppression {
  id: number;
  camera: string;
  x: number | null;
  y: number | null;
  paused: boolean;
}

export interface Snapshot {
  time: number;
  people: Person[];
  complete: boolean;
  zones: Record<string, ZoneStatus>;
  cameras?: Record<string, CameraHealth>;
  crowds?: Crowd[];
  plan_version?: number;
  alarms?: OpenAlarm[];
  lines?: Record<string, { forward: number; backward: number }>;
  stations?: Record<string, StationStatus>;
  suppressions?: Suppression[];
}

export interface StationStatus {
  state: ZoneState;
  text: string;
  /** A key for `stationText` to put into words. */
  note?: string;
  /** Steps reached, of so many. */
  progress?: [number, number];
}
