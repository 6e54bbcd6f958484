/** What the editor's tools share: the drawing, the view of it, and snapping. */

import type { Point } from "../shared/types";
import type { Viewport } from "../shared/viewport";
import { type Item, toMillimetre } from "./drawing";
import { type Snap, snap } from "./picking";
import type { Store } from "./store";

export interface Gesture {
  altKey?: boolean;
  pointerType?: string;
}

export class Surface {
  snapping = true;

  constructor(
    readonly store: Store,
    readonly view: Viewport,
  ) {}

  /** How near counts as on, in metres. A finger is blunter than a mouse. */
  reach(gesture: Gesture): number {
    return (gesture.pointerType === "touch" ? 18 : 8) / this.view.scale;
  }

  snap(point: Point, gesture: Gesture, neighbours: Point[] = [], moving?: Set<Item>): Snap {
    if (this.snapping === Boolean(gesture.altKey)) {
      return { point: [toMillimetre(point[0]), toMillimetre(point[1])], to: "nothing", guides: [] };
    }
    const { settled: drawing } = this.store;
    return snap(point, { drawing, scale: this.view.scale, reach: this.reach(gesture), neighbours, moving });
  }
}
