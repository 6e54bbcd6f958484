/** What the rig's API gives. */

import type { Point } from "../shared/types";

export interface Path {
  layout: { kind: "grid" | "taught"; plate_mm: Point; view_mm: Point; origin_mm: Point };
  stops: Point[];
  coverage: number;
  travel_s: number;
}

export interface Progress {
  id: number;
  part: string;
  state: "running" | "held" | "finished" | "stopped";
  problem: string;
  done: number;
  total: number;
  recorded: boolean;
}

export interface RigState {
  connected: boolean;
  homed: boolean;
  moving: boolean;
  position: Point | null;
  problem: string;
  operator: string | null;
  scan: Progress | null;
  panel?: string | null;
}

export interface Picture {
  number: number;
  url: string;
  centre: Point;
  verdict: string;
  boxes: [number, number, number, number][];
}

export interface Outcome {
  url: string;
  verdict: string;
  verdict_name: string;
  route_name: string;
  defects: { name: string; centre: Point; size: Point }[];
}

export interface Scan extends Progress {
  path: Path;
  pictures: Picture[];
  outcome: Outcome | null;
}
