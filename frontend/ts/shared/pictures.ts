/** A camera's newest picture with its boxes, refreshed on a canvas. */

import { ApiError, request, workshopApi } from "./api";
import { el, fill } from "./dom";
import { gettext } from "./i18n";
import { formatMoment } from "./time";
import { wrongButton } from "./wrong";

const OLD_S = 15;
const RETRY_MS = 3000;
/** Fainter boxes only keep up a track that has begun, and would clutter the picture. */
const SURE_SCORE = 0.3;

export class CameraPicture {
  private running: AbortController | null = null;
  private taken: number | null = null;

  /** `onStatus` is told why the picture is missing or old, and "" while it is fresh. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: string,
    private readonly onStatus: (problem: string) => void = () => {},
    private readonly intervalMs = 300,
  ) {}

  start(): void {
    if (this.running) return;
    this.running = new AbortController();
    void this.refresh(this.running.signal);
  }

  stop(): void {
    this.running?.abort();
    this.running = null;
  }

  wrongButton(): HTMLElement | null {
    return wrongButton(this.camera, workshopApi(`cameras/${this.camera}/wrong/`), () => this.taken);
  }

  private async refresh(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const problem = document.hidden ? null : await this.load(signal);
      if (signal.aborted) return;
      if (problem !== null) {
        this.canvas.classList.toggle("stale", Boolean(problem));
        this.onStatus(problem);
      }
      await new Promise((resume) => setTimeout(resume, problem ? RETRY_MS : this.intervalMs));
    }
  }

  private async load(stopped: AbortSignal): Promise<string> {
    const missing = gettext("No picture from this camera yet");
    try {
      const response = await request(workshopApi(`cameras/${this.camera}/picture/`), {
        signal: AbortSignal.timeout(10_000),
      });
      if (response.status === 204) return missing;
      const picture = await createImageBitmap(await response.blob());
      if (!stopped.aborted) this.paint(picture, response.headers);
      picture.close();
      // Both times are the server's, so a wrong clock on this computer does not matter.
      const taken = Number(response.headers.get("X-Time"));
      this.taken = taken;
      const now = (Date.parse(response.headers.get("Date") ?? "") || Date.now()) / 1000;
      return now - taken > OLD_S ? gettext("Last picture: %(time)s", { time: formatMoment(taken) }) : "";
    } catch (error) {
      if (!(error instanceof ApiError)) return gettext("The picture could not be loaded.");
      return error.status === 404 ? missing : error.message;
    }
  }

  private paint(picture: ImageBitmap, headers: Headers): void {
    const { canvas } = this;
    const found: number[][] = JSON.parse(headers.get("X-Boxes") ?? "[]");
    const boxes = found.filter(([, , , , score = 1]) => score >= SURE_SCORE);
    const sourceWidth = Number.parseInt(headers.get("X-Image-Size") ?? "", 10) || picture.width;
    canvas.width = Math.max(320, Math.round(canvas.clientWidth * devicePixelRatio));
    canvas.height = Math.round((canvas.width * picture.height) / picture.width);
    const scale = canvas.width / sourceWidth;
    const ctx = canvas.getContext("2d") as CanvasRenderingContext2D;
    ctx.drawImage(picture, 0, 0, canvas.width, canvas.height);
    for (const [x1, y1, x2, y2] of boxes)
      ctx.roundRect(x1 * scale, y1 * scale, (x2 - x1) * scale, (y2 - y1) * scale, 2);
    for (const [style, width] of [
      ["#000a", 3.5],
      ["#4df0c0", 1.5],
    ] as const) {
      ctx.strokeStyle = style;
      ctx.lineWidth = width * devicePixelRatio;
      ctx.stroke();
    }
    canvas.dataset.boxes = String(boxes.length);
  }
}

/** Fills a `.picture` frame, and keeps it fresh while it is on the screen. Returns the function that stops it. */
export function watchPicture(frame: HTMLElement, camera: string, intervalMs?: number): () => void {
  const canvas = el("canvas", {
    role: "img",
    "aria-label": gettext("The camera's picture, with a box round each person found"),
  });
  const status = el("p", {}, gettext("Loading…"));
  const picture = new CameraPicture(canvas, camera, (problem) => fill(status, problem), intervalMs);
  const observer = new IntersectionObserver((seen) => (seen.at(-1)?.isIntersecting ? picture.start() : picture.stop()));
  fill(frame, canvas, status, picture.wrongButton());
  observer.observe(frame);
  return () => {
    observer.disconnect();
    picture.stop();
  };
}
