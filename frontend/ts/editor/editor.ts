/** Joins the canvas, the tools and the panel. */

import { find } from "../shared/dom";
import { bounds } from "../shared/geometry";
import { PlanPainter } from "../shared/painter";
import { Viewport } from "../shared/viewport";
import { type Drawing, itemAt, items, type Ref } from "./drawing";
import type { Extras } from "./inspector";
import { ModelOutline } from "./model-outline";
import { framed, Overlay } from "./overlay";
import { Panel } from "./panel";
import { Prompt } from "./prompt";
import { Selecting } from "./selecting";
import { type Drawn, Sketching } from "./sketching";
import type { Store } from "./store";
import { Surface } from "./surface";

export class Editor {
  readonly canvas = find("#editor-canvas", HTMLCanvasElement);
  readonly view: Viewport;
  readonly surface: Surface;
  readonly selecting: Selecting;
  readonly panel: Panel;
  readonly model: ModelOutline;
  readonly prompt = new Prompt(this.canvas, () => this.use(null));
  sketching: Sketching | null = null;
  private readonly painter: PlanPainter;
  private painted: Drawing | null = null;

  constructor(
    readonly store: Store,
    extras: Extras,
  ) {
    this.view = new Viewport(this.canvas, {
      draw: (ctx) => this.draw(ctx),
      click: (point, event) => (this.sketching ?? this.selecting).click(point, event),
      grab: (point, event) => {
        this.canvas.focus({ preventScroll: true }); // so that a field's last change goes to the old selection
        return (this.sketching ?? this.selecting).grab(point, event);
      },
      hover: (point, event) => {
        this.sketching?.hover(point, event);
        this.canvas.style.cursor = this.sketching ? "crosshair" : this.selecting.cursor(point, event);
      },
    });
    this.painter = new PlanPainter(this.view);
    this.surface = new Surface(store, this.view);
    this.selecting = new Selecting(this.surface);
    this.model = new ModelOutline(this.view);
    this.panel = new Panel(store, extras, (refs) => this.reveal(refs));
    store.onChange(() => {
      if (store.drawing !== this.painted)
        this.painter.setPlan({ ...store.opened.plan, ...store.drawing }, store.opened.views);
      this.painted = store.drawing;
      this.view.redraw();
    });
    this.fit();
  }

  fit(): void {
    const { drawing } = this.store;
    this.view.fit(
      bounds([drawing.floor, ...items(drawing, "backdrop").map(framed)].flat()),
      innerWidth > 800 ? 72 : 24,
    );
  }

  /** Picks up a drawing tool, or with null the pointer. Walls drawn so far are kept. */
  use(part: Drawn | null): void {
    const previous = this.sketching;
    if (previous?.part === "walls") previous.finish();
    const changed = () => {
      this.prompt.show(this.sketching);
      this.view.redraw();
    };
    this.sketching = part && new Sketching(this.surface, part, changed, () => this.completed());
    if (part) this.store.select([]);
    for (const tool of document.querySelectorAll<HTMLElement>("[data-tool]")) {
      tool.setAttribute("aria-pressed", String(tool.dataset.tool === (part ?? "")));
    }
    changed();
    this.canvas.focus({ preventScroll: true });
  }

  /** Selects things, and brings them into view if they are out of it. */
  reveal(refs: Ref[]): void {
    const { store, view } = this;
    if (this.sketching) this.use(null);
    store.select(refs);
    const [point] = framed(itemAt(store.drawing, refs[0]));
    const [x, y] = view.toScreen(point);
    if (x < 0 || y < 0 || x > view.width || y > view.height) view.look(point, view.scale);
  }

  /** Walls and doors come in numbers, so their tools stay in hand. Anything else now wants a name. */
  private completed(): void {
    const part = this.sketching?.part;
    if (part === "walls" || part === "doors") {
      this.prompt.show(this.sketching);
      return;
    }
    this.use(null);
    // After the press that finished it has moved the focus to the canvas. On a phone it would raise the keyboard.
    if (part !== "floor" && matchMedia("(pointer: fine)").matches) setTimeout(() => this.panel.focusFirstField());
  }

  private draw(ctx: CanvasRenderingContext2D): void {
    const { drawing, selection, settled } = this.store;
    const overlay = new Overlay(ctx, this.view);
    this.painter.paint(ctx);
    if (this.sketching?.part === "zones") this.painter.paintViews(ctx);
    this.model.paint(ctx, drawing.hall_model, selection[0]?.part === "hall_model");
    overlay.zoneLimits(drawing);
    overlay.highlight(drawing, selection, "accent");
    const faulty = this.panel.problems.filter((problem) => problem.blocksSaving).map((problem) => problem.ref);
    if (drawing === settled) overlay.highlight(drawing, faulty, "over");
    if (this.sketching) overlay.sketching(this.sketching);
    else overlay.selecting(this.selecting);
    overlay.scaleBar();
  }
}
