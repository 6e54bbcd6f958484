/** The part of a plan that the editor changes. It is never changed in place, so undo keeps whole copies cheaply. */

import type { Plan, Point } from "../shared/types";

export const LISTS = ["zones", "machines", "workstations", "doors", "lines", "walls"] as const;
export const PARTS = ["floor", "backdrop", "hall_model", ...LISTS] as const;

export type List = (typeof LISTS)[number];
export type Part = (typeof PARTS)[number];
export type Drawing = Pick<Plan, Part>;

/** Any one thing of a drawing. Which fields it has depends on its part. */
export interface Item {
  slug?: string;
  name?: string;
  kind?: string;
  polygon?: Point[];
  start?: Point;
  end?: Point;
  position?: Point;
  top_left?: Point;
  origin?: Point;
  size_m?: Point;
  asset?: string;
  height_m?: number;
  thickness_m?: number;
  max_people?: number | null;
  rotation_deg?: number;
  scale?: number;
}

export interface Ref {
  part: Part;
  index: number;
}

export const sameRef = (a: Ref, b: Ref): boolean => a.part === b.part && a.index === b.index;
export const isList = (part: Part): part is List => (LISTS as readonly Part[]).includes(part);
export const toMillimetre = (value: number): number => Math.round(value * 1000) / 1000 || 0;

export function drawingOf(plan: Plan): Drawing {
  return Object.fromEntries(PARTS.map((part) => [part, plan[part] ?? null])) as Drawing;
}

export function items(drawing: Drawing, part: Part): Item[] {
  if (part === "floor") return [{ polygon: drawing.floor }];
  return isList(part) ? drawing[part] : [drawing[part]].filter((item) => item !== null);
}

function withItems(drawing: Drawing, part: Part, list: Item[]): Drawing {
  if (part === "floor") return { ...drawing, floor: list[0]?.polygon ?? drawing.floor };
  return { ...drawing, [part]: isList(part) ? list : (list[0] ?? null) };
}

export const itemAt = (drawing: Drawing, { part, index }: Ref): Item => items(drawing, part)[index];

export function refsOf(drawing: Drawing, parts: readonly Part[]): Ref[] {
  return parts.flatMap((part) => items(drawing, part).map((_, index) => ({ part, index })));
}

export function pointsOf(item: Item): Point[] {
  return item.polygon ?? [item.start, item.end, item.position, item.top_left, item.origin].filter((point) => !!point);
}

export function withPoints(item: Item, exact: Point[]): Item {
  const points = exact.map(([x, y]): Point => [toMillimetre(x), toMillimetre(y)]);
  if (item.polygon) return { ...item, polygon: points };
  if (item.start) return { ...item, start: points[0], end: points[1] };
  return { ...item, [item.position ? "position" : item.origin ? "origin" : "top_left"]: points[0] };
}

/** Changes each of these things; null removes it. */
export function update(drawing: Drawing, refs: Ref[], change: (item: Item) => Item | null): Drawing {
  let result = drawing;
  for (const part of new Set(refs.map((ref) => ref.part))) {
    const list: (Item | null)[] = [...items(drawing, part)];
    for (const ref of refs) if (ref.part === part) list[ref.index] = change(itemAt(drawing, ref));
    result = withItems(
      result,
      part,
      list.filter((item) => item !== null),
    );
  }
  return result;
}

export function transform(drawing: Drawing, refs: Ref[], move: (point: Point) => Point): Drawing {
  return update(drawing, refs, (item) => withPoints(item, pointsOf(item).map(move)));
}

export function shift(drawing: Drawing, refs: Ref[], [dx, dy]: Point): Drawing {
  return transform(drawing, refs, ([x, y]) => [x + dx, y + dy]);
}

export function append(drawing: Drawing, part: Part, added: Item[]): [Drawing, Ref[]] {
  const kept = isList(part) ? items(drawing, part) : [];
  return [withItems(drawing, part, [...kept, ...added]), added.map((_, at) => ({ part, index: kept.length + at }))];
}
