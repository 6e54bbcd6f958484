/** The review API's documents. */

import type { Point } from "../shared/types";

export type Box = [number, number, number, number];

export interface Shape {
  label: string;
  box: Box;
  polygon?: Point[] | null;
  negative?: boolean;
  score?: number | null;
  focus?: boolean;
  ref?: string;
}

export interface Answer {
  revision: number;
  label: string;
  shapes: Shape[];
  choices: Record<string, string>;
}

export interface Sample {
  id: number;
  name: string;
  taken: string;
  width: number;
  height: number;
  picture: string;
  neighbours: { after_s: number; picture: string }[];
  label: string;
  shapes: Shape[];
  labelled: "not_yet" | "model" | "imported" | "person";
  labelled_by: string;
  revision: number;
}

export interface LabelClass {
  id: number;
  name: string;
  title: string;
  offered: boolean;
  boxed: boolean;
}

export interface Choice {
  name: string;
  title: string;
  options: [string, string][];
  default: string;
  required: boolean;
}

export interface Item {
  id: number;
  task: string;
  subject: string;
  title: string;
  reason: string;
  reason_title: string;
  labelled_title: string;
  note: string;
  repeats: number;
  essential: boolean;
  closed: string | null;
  closed_by: string;
  claimed_by: string;
  mine: boolean;
  sample: Sample;
  tools: ("label" | "boxes" | "polygons" | "negatives" | "head_points")[];
  classes: LabelClass[];
  may_add_classes: boolean;
  negative_words: [string, string];
  question: string;
  facts: [string, string][];
  choices: Choice[];
  overlay: [string, string] | null;
  link: [string, string] | null;
  draft: Answer | null;
}

export interface Turn {
  item: Item | null;
  following: { id: number; sample: Sample } | null;
  waiting: number;
  skipped: number;
}
