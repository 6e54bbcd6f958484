/** A DXF drawing's preview, in which its units and the meaning of each layer are chosen. */

import { api, workshopApi } from "../shared/api";
import { el, icon, toast } from "../shared/dom";
import { type Bounds, bounds } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Point } from "../shared/types";
import { Viewport } from "../shared/viewport";
import { withNew } from "./actions";
import { Dialog } from "./dialogs";
import { type Drawing, items } from "./drawing";
import type { Editor } from "./editor";
import { button, choice, HEIGHT, labelled, numberInput, readNumber, sideBySide } from "./fields";
import { calibrationWarning, upload } from "./uploads";
import { sizeText } from "./words";

interface Layer {
  name: string;
  role: string;
  /** Each is x, y, x, y and so on. */
  paths: number[][];
}

interface Sketch {
  layers: Layer[];
  unit: string;
  stated_unit: string | null;
  metres: Record<string, number>;
}

const UNITS: Record<string, string> = {
  mm: gettext("millimetres"),
  cm: gettext("centimetres"),
  dm: gettext("decimetres"),
  m: gettext("metres"),
  in: gettext("inches"),
  ft: gettext("feet"),
  yd: gettext("yards"),
};
const ROLES: Record<string, string> = {
  walls: gettext("Walls"),
  machines: gettext("Machines"),
  zones: gettext("Zones"),
  picture: gettext("Picture only"),
  skip: gettext("Leave out"),
};
const INKS: Record<string, [token: string, alpha: number, widthPx: number]> = {
  picture: ["muted", 0.45, 1],
  zones: ["accent", 1, 1.5],
  machines: ["near", 1, 1.5],
  walls: ["text", 1, 2],
};

export async function importDxf(editor: Editor, file: File): Promise<void> {
  const dialog = new Dialog(file.name, "editor-import");
  const sketch = await upload<Sketch>(dialog, "dxf", file);
  if (sketch) new Preview(editor, dialog, sketch).show();
}

function* corners(layer: Layer): Iterable<Point> {
  for (const path of layer.paths) for (let at = 0; at < path.length; at += 2) yield [path[at], path[at + 1]];
}

class Preview {
  private readonly canvas = el("canvas", { role: "img", "aria-label": gettext("Preview of the drawing") });
  private readonly view = new Viewport(this.canvas, { draw: (ctx) => this.draw(ctx) });
  private readonly unit = choice(UNITS);
  private readonly height = numberInput({ value: "3" });
  private readonly size = el("strong");
  private readonly extents: Map<Layer, Bounds>;
  private pointed: Layer | null = null;

  constructor(
    private readonly editor: Editor,
    private readonly dialog: Dialog,
    private readonly sketch: Sketch,
  ) {
    this.extents = new Map(sketch.layers.map((layer) => [layer, bounds(corners(layer))]));
    this.unit.value = sketch.unit;
    this.unit.addEventListener("change", () => this.measure());
  }

  show(): void {
    const { layers, unit, stated_unit } = this.sketch;
    const { drawing } = this.editor.store;
    const doubt = stated_unit
      ? gettext("The file says %(stated)s, but no building is that size. Check the size below.", {
          stated: UNITS[stated_unit],
        })
      : gettext("The file does not say what its units are. Check the size below.");
    const settings = el(
      "div",
      { class: "stack" },
      unit !== stated_unit && el("p", { class: "notice warning" }, icon("warning"), el("span", {}, doubt)),
      sideBySide(labelled(gettext("Units"), this.unit), labelled(gettext("Wall height (m)"), this.height)),
      el("p", { class: "editor-fact", role: "status" }, el("span", {}, gettext("Size of the building")), this.size),
      el("h3", {}, gettext("What each layer shows")),
      el("div", { class: "editor-layers" }, ...layers.map((layer) => this.row(layer))),
    );
    this.dialog.show(
      [
        el("div", { class: "editor-preview" }, el("div", { class: "stage" }, this.canvas), settings),
        calibrationWarning(this.editor.store),
        drawing.walls.length > 0 &&
          el("p", { class: "help" }, gettext("This replaces the floor and the walls. You can undo it.")),
      ],
      [button([gettext("Use this drawing")], () => void this.use(), { class: "primary" })],
    );
    this.measure();
  }

  private row(layer: Layer): HTMLElement {
    const role = choice(ROLES, { "aria-label": layer.name });
    const row = el(
      "label",
      { title: layer.name, "data-role": layer.role },
      el("span", {}, layer.name.split(/\$\d+\$/).at(-1)),
      role,
    );
    role.value = layer.role;
    role.addEventListener("change", () => {
      layer.role = row.dataset.role = role.value;
      this.measure();
    });
    for (const [type, pointed] of Object.entries({
      pointerenter: layer,
      focusin: layer,
      pointerleave: null,
      focusout: null,
    })) {
      row.addEventListener(type, () => {
        this.pointed = pointed;
        this.view.redraw();
      });
    }
    return row;
  }

  private measure(): void {
    const used = this.sketch.layers.filter((layer) => layer.role !== "skip");
    const solid = used.filter((layer) => layer.role !== "picture");
    const extent = bounds(
      (solid.length ? solid : used).flatMap((layer) => Object.values(this.extents.get(layer) ?? {})),
    );
    const [width, depth] = [0, 1].map(
      (axis) => (extent.max[axis] - extent.min[axis]) * this.sketch.metres[this.unit.value],
    );
    this.size.textContent = used.length ? sizeText(width, depth) : "–";
    this.view.fit(extent, 36);
    this.view.redraw();
  }

  private draw(ctx: CanvasRenderingContext2D): void {
    const stroke = (layers: Layer[], token: string, alpha: number, widthPx: number) => {
      ctx.beginPath();
      for (const path of layers.flatMap((layer) => layer.paths)) {
        for (let at = 0; at < path.length; at += 2)
          ctx[at ? "lineTo" : "moveTo"](...this.view.toScreen([path[at], path[at + 1]]));
      }
      paintShape(ctx, null, colour(token, alpha), widthPx);
    };
    for (const [role, ink] of Object.entries(INKS))
      stroke(
        this.sketch.layers.filter((layer) => layer.role === role),
        ...ink,
      );
    if (this.pointed) stroke([this.pointed], "under", 1, 3);
  }

  private async use(): Promise<void> {
    const { dialog, editor } = this;
    const wall_height_m = readNumber(this.height, HEIGHT);
    if (wall_height_m === null) return;
    const body = {
      layers: this.sketch.layers.filter((layer) => layer.role !== "skip"),
      unit: this.unit.value,
      wall_height_m,
    };
    const found = await dialog.during(gettext("Tracing the walls…"), () =>
      api<Pick<Drawing, "floor" | "walls" | "backdrop"> & Record<"machines" | "zones", Point[][]>>(
        workshopApi("drawing/layers/"),
        {
          body,
          signal: dialog.signal,
        },
      ),
    );
    if (!found) return;
    let drawing = { ...editor.store.drawing, floor: found.floor, walls: found.walls, backdrop: found.backdrop };
    for (const part of ["machines", "zones"] as const) {
      // Those that an earlier import of this drawing brought keep the names, heights and limits given to them since.
      const present = new Set(items(drawing, part).map((item) => String(item.polygon)));
      const fresh = found[part].filter((polygon) => !present.has(String(polygon))).map((polygon) => ({ polygon }));
      [drawing] = withNew(editor.store, drawing, part, fresh);
    }
    editor.store.commit(drawing, []);
    editor.fit();
    dialog.close();
    toast(gettext("Check the floor's outline, draw your zones, then save."), "info");
  }
}
