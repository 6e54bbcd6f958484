/** The machine's bed from above: its soft limits, the plate, the camera's path, and what a scan has found. */

import { readJson } from "../shared/dom";
import { bounds } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { colour } from "../shared/theme";
import type { Point } from "../shared/types";
import { Viewport } from "../shared/viewport";
import type { Path, Scan } from "./types";

const NUMBERED_FROM_PX = 44;

const { limits, y_up } = readJson<{ limits: [Point, Point]; y_up: boolean }>("setting");
const LEAST: Point = [limits[0][0], limits[1][0]];
const MOST: Point = [limits[0][1], limits[1][1]];

const plus = (a: Point, b: Point, times = 1): Point => [a[0] + b[0] * times, a[1] + b[1] * times];
const reachable = ([x, y]: Point) => LEAST[0] <= x && x <= MOST[0] && LEAST[1] <= y && y <= MOST[1];

export class Bed {
  private readonly view: Viewport;
  private readonly images = new Map<string, HTMLImageElement>();
  private path: Path | null = null;
  private scan: Scan | null = null;
  private position: Point | null = null;
  private fitted = "";

  constructor(canvas: HTMLCanvasElement) {
    this.view = new Viewport(canvas, { draw: (ctx) => this.draw(ctx), yDown: !y_up });
    this.show(null);
  }

  show(path: Path | null, scan: Scan | null = null): void {
    if (scan?.id !== this.scan?.id) this.images.clear();
    [this.path, this.scan] = [path, scan];
    const plate = path ? [path.layout.origin_mm, plus(path.layout.origin_mm, path.layout.plate_mm)] : [];
    const all = bounds([LEAST, MOST, ...plate]);
    if (JSON.stringify(all) !== this.fitted) this.view.fit(all, 32);
    this.fitted = JSON.stringify(all);
    this.view.redraw();
  }

  place(position: Point | null): void {
    if (String(position) !== String(this.position)) this.view.redraw();
    this.position = position;
  }

  private draw(ctx: CanvasRenderingContext2D): void {
    ctx.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
    ctx.setLineDash([6, 5]);
    this.box(ctx, LEAST, MOST, colour("muted"), colour("floor"));
    ctx.setLineDash([]);
    const [left, top] = this.view.toScreen([LEAST[0], y_up ? MOST[1] : LEAST[1]]);
    ctx.fillStyle = colour("muted");
    ctx.fillText(`${gettext("Soft limits")}: X ${limits[0].join("…")}, Y ${limits[1].join("…")} mm`, left, top - 8);
    if (this.path) {
      const { origin_mm, plate_mm } = this.path.layout;
      this.box(ctx, origin_mm, plus(origin_mm, plate_mm), colour("text"), colour("machine", 0.5));
      if (this.scan) this.drawPictures(ctx, this.scan);
      this.drawPath(ctx, this.path, this.scan?.pictures.length ?? 0);
      if (this.scan) this.drawDefects(ctx, this.scan);
    }
    if (this.position) this.drawCamera(ctx, this.position);
  }

  private drawPictures(ctx: CanvasRenderingContext2D, { pictures, path: { layout } }: Scan): void {
    for (const { url, centre } of pictures) {
      let image = this.images.get(url);
      if (!image) {
        image = Object.assign(new Image(), { src: url, onload: () => this.view.redraw() });
        this.images.set(url, image);
      }
      const [width, height] = layout.view_mm;
      const corner = plus(plus(layout.origin_mm, centre), [-width, y_up ? height : -height], 0.5);
      if (image.naturalWidth) this.view.drawImage(ctx, image, corner, layout.view_mm);
    }
  }

  private drawPath(ctx: CanvasRenderingContext2D, { stops, layout }: Path, done: number): void {
    const ahead = stops.slice(done);
    for (const stop of ahead) this.around(ctx, stop, layout.view_mm, colour("accent", 0.3), colour("accent", 0.08));
    if (!ahead.length) return;
    this.view.trace(ctx, stops.slice(Math.max(0, done - 1)));
    Object.assign(ctx, { strokeStyle: colour("accent"), lineWidth: 2 });
    ctx.stroke();
    const numbered = Math.min(...layout.view_mm) * this.view.scale >= NUMBERED_FROM_PX;
    for (const [index, stop] of ahead.entries()) {
      this.dot(ctx, stop, reachable(stop) ? "accent" : "over", numbered ? String(done + index + 1) : "");
    }
  }

  private drawDefects(ctx: CanvasRenderingContext2D, { outcome, pictures, path: { layout } }: Scan): void {
    const at = (point: Point) => plus(layout.origin_mm, point);
    ctx.lineWidth = 2;
    for (const { centre, verdict, boxes } of pictures) {
      const doubted = verdict === "review" && (outcome?.verdict ?? verdict) === verdict;
      if (doubted) this.around(ctx, at(centre), layout.view_mm, colour("near"), colour("near", 0.15));
      for (const [x1, y1, x2, y2] of outcome ? [] : boxes) this.box(ctx, at([x1, y1]), at([x2, y2]), colour("over"));
    }
    for (const [index, { centre, size }] of (outcome?.defects ?? []).entries()) {
      this.around(ctx, at(centre), size, colour("over"));
      const beside = plus(plus(at(centre), size, 0.5), [8, 8], 1 / this.view.scale);
      this.dot(ctx, beside, "over", String(index + 1));
    }
  }

  private drawCamera(ctx: CanvasRenderingContext2D, position: Point): void {
    ctx.lineWidth = 2;
    if (this.path) this.around(ctx, position, this.path.layout.view_mm, colour("ok"));
    const [x, y] = this.view.toScreen(position);
    ctx.strokeStyle = colour("ok");
    ctx.stroke(new Path2D(`M${x - 12} ${y}h24M${x} ${y - 12}v24`));
  }

  private dot(ctx: CanvasRenderingContext2D, point: Point, tone: string, text: string): void {
    const [x, y] = this.view.toScreen(point);
    ctx.beginPath();
    ctx.arc(x, y, text ? 5 + 3 * Math.max(2, text.length) : 2.5, 0, 2 * Math.PI);
    ctx.fillStyle = colour(tone);
    ctx.fill();
    Object.assign(ctx, { fillStyle: colour("surface"), textAlign: "center", textBaseline: "middle" });
    ctx.fillText(text, x, y + 0.5);
  }

  private around(ctx: CanvasRenderingContext2D, centre: Point, size: Point, stroke: string, fill?: string): void {
    this.box(ctx, plus(centre, size, -0.5), plus(centre, size, 0.5), stroke, fill);
  }

  private box(ctx: CanvasRenderingContext2D, from: Point, to: Point, stroke: string, fill?: string): void {
    this.view.trace(ctx, [from, [to[0], from[1]], to, [from[0], to[1]]], true);
    if (fill) {
      ctx.fillStyle = fill;
      ctx.fill();
    }
    ctx.strokeStyle = stroke;
    ctx.stroke();
  }
}
