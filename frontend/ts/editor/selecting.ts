/** The pointer tool. Only what is selected can be dragged, so that panning never moves a zone by accident. */

import { type Bounds, between, bounds, distance, edges } from "../shared/geometry";
import type { Point } from "../shared/types";
import type { Drag } from "../shared/viewport";
import { type Item, itemAt, pointsOf, type Ref, refsOf, sameRef, shift, update, withPoints } from "./drawing";
import { nearest, pick, pickWithin, type Snap } from "./picking";
import { minus, samePoint } from "./shapes";
import type { Surface } from "./surface";

const SHORTEST_SPLIT_PX = 44;

export class Selecting {
  marquee: Bounds | null = null;
  snapped: Snap | null = null;
  /** The corner last touched, which Delete and the arrow keys then act on. */
  corner: number | null = null;
  private selection: Ref[] = [];

  constructor(private readonly surface: Surface) {
    surface.store.onChange(() => {
      const { selection } = surface.store;
      if (selection.length !== 1 || !this.selection.some((ref) => sameRef(ref, selection[0]))) this.corner = null;
      this.selection = selection;
    });
  }

  /** The one selected thing, if it has corners to drag. */
  get shaped(): Item | null {
    const { drawing, selection } = this.surface.store;
    const item = selection.length === 1 ? itemAt(drawing, selection[0]) : null;
    return item?.polygon || item?.start ? item : null;
  }

  /** Where a new corner can be pulled out of each edge; null on those too short for it. */
  get splits(): (Point | null)[] {
    const shortest = SHORTEST_SPLIT_PX / this.surface.view.scale;
    return edges(this.shaped?.polygon ?? []).map(({ start, end }) =>
      distance(start, end) < shortest ? null : between(start, end),
    );
  }

  click(point: Point, event: PointerEvent): void {
    const { store } = this.surface;
    const hits = pick(store.drawing, point, this.surface.reach(event));
    this.corner = null;
    if (event.shiftKey) {
      const others = store.selection.filter((ref) => !hits[0] || !sameRef(ref, hits[0]));
      store.select(others.length < store.selection.length ? others : [...others, ...hits.slice(0, 1)]);
    } else {
      // Clicking again reaches what lies beneath.
      const current = store.selection.length === 1 ? hits.findIndex((hit) => sameRef(hit, store.selection[0])) : -1;
      store.select(hits.length ? [hits[(current + 1) % hits.length]] : []);
    }
  }

  grab(point: Point, event: PointerEvent): Drag | null {
    if (event.shiftKey) return this.drag(point, event, (to) => this.enclose(point, to));
    const reach = this.surface.reach(event);
    const corners = this.shaped ? pointsOf(this.shaped) : [];
    const corner = nearest(point, corners, reach);
    if (corner) return this.dragCorner(corners, corners.indexOf(corner));
    const split = this.splits.findIndex((middle) => middle && distance(middle, point) <= reach);
    if (split >= 0) return this.dragCorner(corners.toSpliced(split + 1, 0, point), split + 1);
    return this.onSelection(point, event) ? this.dragSelection(point, event) : null;
  }

  cursor(point: Point, event: PointerEvent): string {
    const handles = [...(this.shaped ? pointsOf(this.shaped) : []), ...this.splits.filter((middle) => middle !== null)];
    if (nearest(point, handles, this.surface.reach(event))) return "crosshair";
    if (this.onSelection(point, event)) return "move";
    return pick(this.surface.store.drawing, point, this.surface.reach(event)).length ? "pointer" : "grab";
  }

  nudge(by: Point): void {
    const { store } = this.surface;
    const corners = this.shaped && pointsOf(this.shaped);
    if (corners && this.corner !== null && corners[this.corner]) {
      const [x, y] = corners[this.corner];
      store.commit(this.withCorner(corners, this.corner, [x + by[0], y + by[1]]));
    } else {
      store.commit(shift(store.drawing, store.selection, by));
    }
  }

  /** Whether a corner was chosen, so that Delete is not meant for the whole thing. */
  removeCorner(index = this.corner): boolean {
    const { store } = this.surface;
    const polygon = this.shaped?.polygon;
    if (!polygon || index === null) return false;
    this.corner = null;
    const fewer = (item: Item) => withPoints(item, polygon.toSpliced(index, 1));
    store.commit(polygon.length > 3 ? update(store.drawing, store.selection, fewer) : store.drawing);
    return true;
  }

  private onSelection(point: Point, event: PointerEvent): boolean {
    const { drawing, selection } = this.surface.store;
    if (selection.some(({ part }) => part === "backdrop" || part === "hall_model")) return true;
    const hits = selection.length ? pick(drawing, point, this.surface.reach(event)) : [];
    return hits.some((hit) => selection.some((ref) => sameRef(ref, hit)));
  }

  private enclose(from: Point, to: Point): void {
    this.marquee = bounds([from, to]);
    this.surface.view.redraw();
  }

  private dragSelection(from: Point, event: PointerEvent): Drag {
    const { store } = this.surface;
    const { settled, selection } = store;
    const moving = new Set(selection.map((ref) => itemAt(settled, ref)));
    const lead = nearest(from, [...moving].flatMap(pointsOf), Infinity) ?? from;
    return this.drag(from, event, (to, move) => {
      this.snapped = this.surface.snap(minus(to, minus(from, lead)), move, [], moving);
      store.preview(shift(settled, selection, minus(this.snapped.point, lead)));
    });
  }

  private dragCorner(corners: Point[], index: number): Drag {
    const { store, view } = this.surface;
    const moving = new Set(this.joined(corners[index]).map((ref) => itemAt(store.settled, ref)));
    const neighbours = [corners[(index + corners.length - 1) % corners.length], corners[(index + 1) % corners.length]];
    this.corner = corners.length === pointsOf(this.shaped ?? {}).length ? index : null;
    view.redraw();
    return this.drag(null, null, (to, move) => {
      this.corner = index;
      this.snapped = this.surface.snap(to, move, neighbours, moving);
      store.preview(this.withCorner(corners, index, this.snapped.point));
    });
  }

  /** The selected thing, and with a wall those that meet it at this corner. */
  private joined(corner: Point): Ref[] {
    const { settled, selection } = this.surface.store;
    if (selection[0].part !== "walls") return selection;
    return refsOf(settled, ["walls"]).filter((ref) =>
      pointsOf(itemAt(settled, ref)).some((end) => samePoint(end, corner)),
    );
  }

  private withCorner(corners: Point[], index: number, to: Point) {
    return update(this.surface.store.settled, this.joined(corners[index]), (item) =>
      withPoints(
        item,
        item.polygon
          ? corners.with(index, to)
          : pointsOf(item).map((end) => (samePoint(end, corners[index]) ? to : end)),
      ),
    );
  }

  /** A press that never moves is a click at `pressed`, where that is given. */
  private drag(pressed: Point | null, press: PointerEvent | null, move: Drag["move"]): Drag {
    const { store } = this.surface;
    let moved = false;
    return {
      move: (to, event) => {
        moved = true;
        move(to, event);
      },
      drop: () => {
        const { marquee } = this;
        this.marquee = this.snapped = null;
        if (marquee) store.select(pickWithin(store.drawing, marquee));
        else if (moved) store.commit(store.drawing);
        else if (pressed && press) this.click(pressed, press);
      },
    };
  }
}
