/** One half of the calibration page: a picture or plan on which spots are placed, dragged and nudged. */

import { distance } from "../shared/geometry";
import { paintLabel, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import type { Point } from "../shared/types";
import { ARROWS, Viewport } from "../shared/viewport";
import type { Pairs, Side } from "./pairs";

const GRAB_PX = 12;
const MARK_PX = 8;

export interface PaneOptions {
  paint(ctx: CanvasRenderingContext2D): void;
  /** Where a press at this point puts a spot; null where none can go. */
  settle(point: Point, event: MouseEvent | KeyboardEvent): Point | null;
  /** The index of the pair to mark as suspect. */
  suspect(): number | null;
  /** How far an arrow key moves a spot, in the pane's units. */
  nudge: number;
  selected(): void;
}

export class Pane {
  readonly view: Viewport;
  private byKeyboard = false;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly side: Side,
    private readonly pairs: Pairs,
    private readonly options: PaneOptions,
  ) {
    this.view = new Viewport(canvas, {
      yDown: side === "pixel",
      draw: (ctx) => this.draw(ctx),
      click: (point, event) => this.place(point, event),
      hover: (point) => canvas.classList.toggle("cameras-grabbable", this.spotAt(point) !== null),
      grab: (point) => this.grab(point),
    });
    canvas.addEventListener("keydown", (event) => this.key(event));
    for (const name of ["focus", "blur", "pointerdown", "keyup"]) {
      canvas.addEventListener(name, () => {
        this.byKeyboard = name === "keyup" || (name === "focus" && canvas.matches(":focus-visible"));
        this.view.redraw();
      });
    }
  }

  private place(point: Point, event: MouseEvent | KeyboardEvent): void {
    const spot = this.options.settle(point, event);
    if (spot) this.pairs.place(this.side, spot);
  }

  private spotAt(point: Point): number | null {
    const distances = this.pairs.all.map(({ [this.side]: spot }) => (spot ? distance(spot, point) : Infinity));
    const nearest = Math.min(...distances);
    return nearest * this.view.scale <= GRAB_PX ? distances.indexOf(nearest) : null;
  }

  private grab(point: Point) {
    const { pairs, side } = this;
    const index = this.spotAt(point);
    const start = index === null ? undefined : pairs.all[index][side];
    if (index === null || !start) return null;
    pairs.selected = index;
    this.options.selected();
    let spot: Point | null = null;
    return {
      move: (to: Point, event: PointerEvent) => {
        const next = this.options.settle([start[0] + to[0] - point[0], start[1] + to[1] - point[1]], event);
        if (!next) return;
        if (!spot) pairs.remember();
        spot = next;
        pairs.move(index, side, spot, false);
      },
      drop: () => spot && pairs.move(index, side, spot),
    };
  }

  /** Plain arrows, left to the viewport, move the view under the cross-hair. */
  private key(event: KeyboardEvent): void {
    const { pairs, side } = this;
    const arrow = ARROWS[event.key];
    const spot = pairs.selected === null ? undefined : pairs.all[pairs.selected][side];
    if (event.key === "Enter" || event.key === " ") {
      this.place(this.view.centre, event);
    } else if (arrow && event.shiftKey && spot && pairs.selected !== null) {
      const step = this.options.nudge;
      pairs.remember();
      pairs.move(pairs.selected, side, [
        spot[0] + arrow[0] * step,
        spot[1] + arrow[1] * (side === "pixel" ? step : -step),
      ]);
    } else {
      return;
    }
    event.preventDefault();
  }

  private draw(ctx: CanvasRenderingContext2D): void {
    const { pairs, view } = this;
    this.options.paint(ctx);
    pairs.all.forEach((pair, index) => {
      const spot = pair[this.side];
      if (!spot) return;
      const tone = index === this.options.suspect() ? "over" : pair.pixel && pair.floor ? "accent" : "near";
      const [x, y] = view.toScreen(spot);
      paintCrosshair(ctx, [x, y], index === pairs.selected ? MARK_PX + 4 : MARK_PX, tone);
      ctx.beginPath();
      ctx.roundRect(x + 8, y - 26, 22, 18, 9);
      paintShape(ctx, colour("floor"), colour(tone), 2);
      paintLabel(ctx, String(index + 1), [x + 19, y - 16.5]);
    });
    if (this.byKeyboard) paintCrosshair(ctx, [view.width / 2, view.height / 2], 20, "text");
  }
}

/** Open in the middle, so that the marked spot stays visible, and edged, so that it shows on any picture. */
function paintCrosshair(ctx: CanvasRenderingContext2D, [x, y]: Point, radius: number, tone: string): void {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [dx, dy] of Object.values(ARROWS)) {
    ctx.moveTo(x + dx * 3, y + dy * 3);
    ctx.lineTo(x + dx * radius, y + dy * radius);
  }
  paintShape(ctx, null, colour("surface"), 4);
  paintShape(ctx, null, colour(tone), 2);
}
