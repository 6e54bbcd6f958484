/** The hall's 3D model, drawn flat on the plan so that it can be placed. */

import { assetUrl } from "../shared/api";
import { toast } from "../shared/dom";
import { between, bounds } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { HallModel, Point } from "../shared/types";
import type { Viewport } from "../shared/viewport";
import { toMillimetre } from "./drawing";
import { minus, turned } from "./shapes";

const UNITS_M = [1, 0.001, 0.01, 0.0254];

export class ModelOutline {
  private asset = "";
  private edges: [Point, Point][] = [];
  private loading = Promise.resolve();

  constructor(private readonly view: Viewport) {}

  load(asset: string): Promise<void> {
    if (asset === this.asset) return this.loading;
    [this.asset, this.edges] = [asset, []];
    this.loading = import("./model-edges")
      .then(({ edgesFromAbove }) => edgesFromAbove(assetUrl(asset)))
      .then((edges) => {
        if (asset === this.asset) this.edges = edges;
        this.view.redraw();
      })
      .catch(() => Promise.reject(new Error(gettext("The browser could not read this model."))));
    return this.loading;
  }

  /** The loaded model on the middle of the floor, in whichever usual unit brings it nearest to the floor's size. */
  centred(floor: Point[], rotation_deg = 0): HallModel {
    const [own, room] = [bounds(this.edges.flat().map((end) => turned(end, rotation_deg))), bounds(floor)];
    const ratio = Math.hypot(...minus(own.max, own.min)) / Math.hypot(...minus(room.max, room.min));
    const [scale] = UNITS_M.toSorted((a, b) => Math.abs(Math.log(ratio * a)) - Math.abs(Math.log(ratio * b)));
    const [x, y] = this.edges.length ? between(own.min, own.max) : [0, 0];
    const origin = minus(between(room.min, room.max), [x * scale, y * scale]).map(toMillimetre) as Point;
    return { asset: this.asset, origin, rotation_deg, scale };
  }

  paint(ctx: CanvasRenderingContext2D, model: HallModel | null, selected: boolean): void {
    if (!model || !selected) return;
    if (model.asset !== this.asset) this.load(model.asset).catch((error) => toast(error.message, "error"));
    const place = ([x, y]: Point) =>
      this.view.toScreen(
        turned(
          [model.origin[0] + x * model.scale, model.origin[1] + y * model.scale],
          model.rotation_deg,
          model.origin,
        ),
      );
    ctx.beginPath();
    for (const [a, b] of this.edges) {
      ctx.moveTo(...place(a));
      ctx.lineTo(...place(b));
    }
    paintShape(ctx, null, colour("accent", 0.8));
  }
}
