/** The drawing itself: whichever renderer is in use, the labels over it, and the frames that animate them. */

import { find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import type { Point } from "../shared/types";
import { Flat } from "./flat";
import { thingAt } from "./picking";
import { Pins } from "./pins";
import type { Host, Mode, Renderer, Scene, Thing } from "./scene";
import { type Box, ZoneLabels } from "./zone-labels";

function webgl(options: WebGLContextAttributes = {}): WebGL2RenderingContext | null {
  return document.createElement("canvas").getContext("webgl2", { antialias: true, ...options });
}

/** Without a graphics card 3D would take the processor from the cameras, so there it waits to be asked for. */
function suitableMode(): Mode {
  const context = webgl({ failIfMajorPerformanceCaveat: true });
  const about = context?.getExtension("WEBGL_debug_renderer_info");
  const software =
    about && /swiftshader|llvmpipe|basic render/i.test(context?.getParameter(about.UNMASKED_RENDERER_WEBGL));
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context && !software ? "3d" : "2d";
}

export class Stage {
  mode: Mode = "2d";
  renderer: Renderer;
  private wanted: Mode = "2d";
  private readonly flat: Flat;
  private solid: Promise<Renderer | null> | null = null;
  private readonly labels: ZoneLabels;
  private readonly pins: Pins;
  private readonly canvases: HTMLElement;
  private readonly host: Host;
  private readonly fitted = new Set<Renderer>();
  private size: Point = [0, 0];
  private controls: Box[] = [];
  private framed = false;
  private displaced = true;

  constructor(
    private readonly root: HTMLElement,
    private readonly scene: Scene,
    select: (thing: Thing | null) => void,
  ) {
    const displace = () => {
      this.displaced = true;
      this.requestFrame();
    };
    this.host = {
      requestFrame: () => this.requestFrame(),
      moved: () => this.place(),
      clicked: (floor, screen) => select(thingAt(scene, this.renderer, floor, screen)),
    };
    this.canvases = find("[data-canvases]", HTMLElement, root);
    this.labels = new ZoneLabels(find("[data-labels]", HTMLElement, root), scene, select, displace);
    this.pins = new Pins(find("[data-pins]", HTMLElement, root), scene, select, displace);
    this.renderer = this.flat = new Flat(scene, this.host);
    const controls = [...root.querySelectorAll<HTMLElement>(".map-tools, .map-corner, .map-zoom, .map-legend")];
    const observer = new ResizeObserver(() => {
      this.size = [this.canvases.clientWidth, this.canvases.clientHeight];
      this.controls = controls.map(({ offsetLeft: x, offsetTop: y, offsetWidth, offsetHeight }) => [
        x,
        y,
        x + offsetWidth,
        y + offsetHeight,
      ]);
      displace();
    });
    for (const element of [this.canvases, ...controls]) observer.observe(element);
  }

  async switchTo(mode = suitableMode()): Promise<void> {
    this.wanted = mode;
    if (mode === "3d") this.solid ??= this.startSolid();
    const solid = mode === "3d" ? await this.solid : null;
    if (this.wanted !== mode) return;
    if (mode === "3d" && !solid) this.solid = null;
    this.use(solid ? "3d" : "2d", solid ?? this.flat);
  }

  /** `refit` is for a floor that has changed its shape. */
  rebuild(refit = false): void {
    this.renderer.rebuild();
    if (refit) this.fitted.clear();
    if (!this.fitted.has(this.renderer)) this.renderer.fit();
    this.fitted.add(this.renderer);
    this.labels.rebuild();
    this.displaced = true;
  }

  refresh(): void {
    this.renderer.refresh();
    this.labels.refresh();
    this.pins.refresh();
    this.requestFrame();
  }

  private use(mode: Mode, renderer: Renderer): void {
    this.root.dataset.view = this.mode = mode;
    this.renderer = renderer;
    for (const button of this.root.querySelectorAll<HTMLElement>("[data-mode]"))
      button.ariaPressed = String(button.dataset.mode === mode);
    this.canvases.replaceChildren(renderer.element);
    this.rebuild();
    this.refresh();
  }

  private async startSolid(): Promise<Renderer | null> {
    const context = webgl();
    const module = context && (await import("./solid/solid").catch(() => null));
    if (!module) {
      toast(
        context
          ? gettext("The 3D view could not be loaded.")
          : gettext("This browser has no WebGL, so the map stays in 2D."),
        "warning",
      );
      return null;
    }
    const solid = new module.Solid(this.scene, this.host, context);
    // A graphics driver that resets must not leave a blank or frozen map on the wall.
    context.canvas.addEventListener("webglcontextlost", () => {
      this.solid = null;
      if (this.mode === "3d") this.use("2d", this.flat);
    });
    context.canvas.addEventListener("webglcontextrestored", () => {
      this.solid = Promise.resolve(solid);
      void this.switchTo(this.wanted);
    });
    return solid;
  }

  private requestFrame(): void {
    if (this.framed) return;
    this.framed = true;
    requestAnimationFrame(() => {
      this.framed = false;
      if (this.scene.walkers.advance(performance.now())) this.requestFrame();
      if (!this.renderer.element.isConnected) return;
      this.renderer.draw();
      if (this.displaced) this.place();
      this.pins.follow(this.renderer);
    });
  }

  private place(): void {
    this.displaced = false;
    this.labels.place(this.renderer, this.size, this.controls);
    this.pins.place(this.renderer);
    this.pins.follow(this.renderer);
  }
}
