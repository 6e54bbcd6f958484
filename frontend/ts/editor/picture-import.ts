/** A PDF or picture of the plan, given its scale by two points and the distance between them. */

import { assetUrl } from "../shared/api";
import { el, icon, toast } from "../shared/dom";
import { bounds, distance } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { parseNumber } from "../shared/numbers";
import { paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Backdrop, Point } from "../shared/types";
import { ARROWS, Viewport } from "../shared/viewport";
import { Dialog } from "./dialogs";
import { items, LISTS } from "./drawing";
import type { Editor } from "./editor";
import { button, choice, LENGTH, labelled, numberInput, readNumber } from "./fields";
import { framed, Overlay } from "./overlay";
import { nearest } from "./picking";
import { calibrationWarning, upload } from "./uploads";
import { sizeText } from "./words";

const SHORTEST_SHARE = 0.02; // of the picture's width: over less, one pixel's error spoils the scale

interface Picture {
  asset: string;
  pages: number;
}

export class PictureImport {
  private readonly dialog = new Dialog(gettext("Set the picture's scale"), "editor-import");
  private readonly canvas = el("canvas", {
    role: "application",
    "aria-label": gettext("The picture. Arrow keys move it, and Space marks the point in the middle."),
  });
  private readonly image = new Image();
  private readonly length = numberInput();
  private readonly size = el("strong", {}, "–");
  private readonly view: Viewport;
  private points: Point[] = [];
  private asset = "";
  private page = "1";
  private turns = 0;
  private byKeyboard = false;

  /** Without a file, it scales the drawing's own picture again. */
  constructor(
    private readonly editor: Editor,
    private readonly file?: File,
  ) {
    this.view = new Viewport(this.canvas, {
      yDown: true,
      draw: (ctx) => this.draw(ctx),
      click: (point) => this.mark(point),
      grab: (point) => {
        const at = this.points.indexOf(nearest(point, this.points, 14 / this.view.scale) as Point);
        return at < 0 ? null : { move: (to) => this.setPoints(this.points.with(at, to)) };
      },
    });
    this.canvas.addEventListener("keydown", (event) => {
      this.byKeyboard ||= event.key in ARROWS;
      if (event.key === " ") this.mark(this.view.centre);
    });
    this.length.addEventListener("input", () => this.setPoints(this.points));
    this.length.addEventListener("keydown", (event) => event.key === "Enter" && this.use());
  }

  async open(): Promise<void> {
    const { dialog, file, image } = this;
    const picture = file
      ? await upload<Picture>(dialog, "picture", file, { page: this.page, quarter_turns: String(this.turns % 4) })
      : { asset: this.editor.store.drawing.backdrop?.asset ?? "", pages: 1 };
    if (!picture) return;
    image.src = assetUrl(picture.asset);
    if ((await dialog.during(gettext("Reading the file…"), () => image.decode())) === null) return;
    this.asset = picture.asset;
    const steps = [
      gettext("Click two points whose distance you know, as far apart as you can. Zoom in to be exact."),
      gettext("Type that distance."),
    ];
    const settings = el(
      "div",
      { class: "stack" },
      el("ol", { class: "steps" }, ...steps.map((step) => el("li", {}, step))),
      labelled(gettext("Distance (m)"), this.length),
      el(
        "p",
        { class: "editor-fact", role: "status" },
        el("span", {}, gettext("Size of the whole picture")),
        this.size,
      ),
      picture.pages > 1 && this.pageChoice(picture.pages),
      file && button([icon("refresh"), gettext("Turn the picture")], () => this.turn()),
    );
    dialog.show(
      [
        el("div", { class: "editor-preview" }, el("div", { class: "stage" }, this.canvas), settings),
        calibrationWarning(this.editor.store),
      ],
      [button([gettext("Use this picture")], () => this.use(), { class: "primary" })],
    );
    this.setPoints([]);
    this.view.fit({ min: [0, 0], max: this.sizePx });
  }

  private get sizePx(): Point {
    return [this.image.naturalWidth, this.image.naturalHeight];
  }

  private turn(): void {
    this.turns += 1;
    void this.open();
  }

  private pageChoice(pages: number): HTMLElement {
    const select = choice(Object.fromEntries(Array.from({ length: pages }, (_, at) => [at + 1, String(at + 1)])));
    select.value = this.page;
    select.addEventListener("change", () => {
      this.page = select.value;
      void this.open();
    });
    return labelled(gettext("Page"), select);
  }

  private mark(point: Point): void {
    this.setPoints(this.points.length === 1 ? [this.points[0], point] : [point]);
    if (this.points.length === 2) setTimeout(() => this.length.focus());
  }

  private setPoints(points: Point[]): void {
    this.points = points;
    const size = this.sizeInMetres(parseNumber(this.length.value));
    this.size.textContent = size ? sizeText(...size) : "–";
    this.view.redraw();
  }

  private sizeInMetres(length_m: number): Point | null {
    const apartPx = this.points.length === 2 ? distance(this.points[0], this.points[1]) : 0;
    if (apartPx < SHORTEST_SHARE * this.sizePx[0] || !(length_m > 0)) return null;
    return this.sizePx.map((pixels) => (pixels * length_m) / apartPx) as Point;
  }

  private draw(ctx: CanvasRenderingContext2D): void {
    const { view } = this;
    const overlay = new Overlay(ctx, view);
    view.drawImage(ctx, this.image, [0, 0], this.sizePx);
    view.trace(ctx, this.points);
    paintShape(ctx, null, colour("accent"), 2, [6, 4]);
    for (const point of this.points) overlay.handle(point, 5, "surface");
    if (this.byKeyboard) overlay.handle(view.centre, 2, "accent");
  }

  private use(): void {
    const { dialog, editor } = this;
    const { drawing } = editor.store;
    const length_m = readNumber(this.length, LENGTH);
    if (length_m === null) return;
    const size_m = this.sizeInMetres(length_m);
    if (!size_m) {
      dialog.fail(gettext("Click two points on the picture, well apart."));
      return;
    }
    // An empty plan takes its floor from the picture. Under one that has been drawn or calibrated, nothing moves.
    const isEmpty = !editor.store.hasCalibration && LISTS.every((part) => !items(drawing, part).length);
    const { min, max } = bounds(drawing.floor);
    const top_left: Point = isEmpty ? [0, size_m[1]] : (drawing.backdrop?.top_left ?? [min[0], max[1]]);
    const backdrop: Backdrop = { asset: this.asset, top_left, size_m };
    const floor = isEmpty ? framed(backdrop) : drawing.floor;
    editor.store.commit({ ...drawing, backdrop, floor }, [{ part: isEmpty ? "floor" : "backdrop", index: 0 }]);
    editor.fit();
    dialog.close();
    if (isEmpty)
      toast(gettext("Now drag the floor's corners to those of the hall, and draw on top of the picture."), "info");
  }
}
