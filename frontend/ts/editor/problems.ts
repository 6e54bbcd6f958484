/** What is wrong with a drawing, told while it is drawn. The server has the last word on saving. */

import { area, inside, labelPoint } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import type { Point, Zone } from "../shared/types";
import { type Drawing, itemAt, type Ref, refsOf } from "./drawing";
import { crossesItself, samePoint } from "./shapes";
import { PART_WORDS } from "./words";

export interface Problem {
  ref: Ref;
  text: string;
  blocksSaving: boolean;
}

const checked = new WeakMap<Point[], boolean>();

function isSound(polygon: Point[]): boolean {
  if (!checked.has(polygon)) checked.set(polygon, area(polygon) > 1e-6 && !crossesItself(polygon));
  return checked.get(polygon) === true;
}

function hasLimit(zone: Partial<Zone>): boolean {
  const set = zone.max_density || zone.max_stay_s || zone.no_entry || zone.no_lone_working || zone.operations?.length;
  return Boolean(set) || typeof zone.max_people === "number";
}

export function findProblems(drawing: Drawing): Problem[] {
  return refsOf(drawing, ["floor", "zones", "machines", "lines"]).flatMap((ref): Problem[] => {
    const item = itemAt(drawing, ref);
    const name = item.name ?? PART_WORDS.floor.one;
    const problem = (text: string, blocksSaving: boolean) => [{ ref, text, blocksSaving }];
    if (item.polygon && !isSound(item.polygon)) {
      return problem(gettext("The outline of “%(name)s” crosses itself or encloses no area.", { name }), true);
    }
    if (item.start && item.end && samePoint(item.start, item.end)) {
      return problem(gettext("“%(name)s” starts and ends at the same point.", { name }), true);
    }
    if (ref.part !== "zones" || !item.polygon) return [];
    if (!inside(labelPoint(item.polygon), drawing.floor)) {
      return problem(gettext("“%(name)s” lies outside the floor, where no one is counted.", { name }), false);
    }
    return hasLimit(item) ? [] : problem(gettext("“%(name)s” has no limit yet, so it cannot alarm.", { name }), false);
  });
}
