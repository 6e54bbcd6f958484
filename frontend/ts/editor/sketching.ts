/** The drawing tools. Points come from clicks, taps, the keyboard's cursor or typed dimensions, all alike. */

import { toast } from "../shared/dom";
import { area, distance } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import type { Point } from "../shared/types";
import type { Drag } from "../shared/viewport";
import { withNew } from "./actions";
import { type Item, type List, toMillimetre } from "./drawing";
import type { Snap } from "./picking";
import { crossesItself, rectangle, samePoint } from "./shapes";
import type { Gesture, Surface } from "./surface";

export type Drawn = List | "floor";

export const isArea = (part: Drawn): boolean => part === "floor" || part === "zones" || part === "machines";

export class Sketching {
  points: Point[] = [];
  cursor: Snap | null = null;
  /** Whether two opposite corners make an area, rather than every corner in turn. */
  rectangular = false;

  constructor(
    private readonly surface: Surface,
    readonly part: Drawn,
    private readonly changed: () => void,
    private readonly completed: () => void,
  ) {}

  /** What would be drawn if the next point went where the cursor is. */
  get outline(): Point[] {
    const points = this.cursor ? [...this.points, this.cursor.point] : this.points;
    return this.rectangular && points.length === 2 ? rectangle(points[0], points[1]) : points;
  }

  get canFinish(): boolean {
    return this.points.length >= (this.part === "walls" ? 2 : 3);
  }

  hover(point: Point, gesture: Gesture): void {
    const neighbours = this.rectangular ? [] : [...this.points.slice(0, 1), ...this.points.slice(-1)];
    this.aim(this.surface.snap(point, gesture, neighbours));
  }

  aim(cursor: Snap): void {
    this.cursor = cursor;
    this.changed();
  }

  click(point: Point, gesture: Gesture): void {
    this.hover(point, gesture);
    const ends = this.rectangular ? [] : [...this.points.slice(-1), ...this.points.slice(0, 1)];
    const end = ends.find((each) => distance(each, point) <= this.surface.reach(gesture));
    this.place(end ?? this.cursor?.point ?? point);
  }

  /** A mouse drags out a rectangle or a line in one go. A finger's drag stays a pan. */
  grab(point: Point, event: PointerEvent): Drag | null {
    if (this.points.length || event.pointerType === "touch" || this.part === "workstations") return null;
    const { rectangular } = this;
    this.click(point, event);
    let dragged = false;
    return {
      move: (to, move) => {
        dragged = true;
        this.rectangular = isArea(this.part);
        this.hover(to, move);
      },
      drop: (to, drop) => {
        if (dragged && this.points.length) {
          this.click(to, drop);
          if (this.part === "walls") this.finish();
        }
        this.rectangular = rectangular;
        this.changed();
      },
    };
  }

  /** Placing a point on the last one finishes, and so does coming back to the first. */
  place([x, y]: Point): void {
    const point: Point = [toMillimetre(x), toMillimetre(y)];
    const { part, points } = this;
    const last = points.at(-1);
    this.cursor = { point, to: "nothing", guides: [] };
    if (part === "workstations") this.add([{ position: point }]);
    else if (!last) points.push(point);
    else if (samePoint(point, last)) this.finish();
    else if (part === "doors" || part === "lines") this.add([{ start: last, end: point }]);
    else if (this.rectangular) this.close(rectangle(points[0], point));
    else if (!samePoint(point, points[0])) points.push(point);
    else if (points.length >= 3) this.close(points);
    this.changed();
  }

  finish(): void {
    if (!this.canFinish) return;
    if (this.part === "walls") this.addWalls(this.points);
    else this.close(this.points);
  }

  back(): void {
    this.points.pop();
    this.changed();
  }

  private close(polygon: Point[]): void {
    if (this.part === "walls") this.addWalls([...polygon, polygon[0]]);
    else if (crossesItself(polygon)) toast(gettext("The outline crosses itself. Take back a corner."), "warning");
    else if (area(polygon) < 0.001) toast(gettext("The outline encloses no area."), "warning");
    else this.add([{ polygon }]);
  }

  private addWalls(corners: Point[]): void {
    this.add(corners.slice(1).map((end, at) => ({ start: corners[at], end })));
  }

  private add(shapes: Item[]): void {
    const { store } = this.surface;
    this.points = [];
    store.commit(...withNew(store, store.drawing, this.part, shapes));
    this.completed();
  }
}
