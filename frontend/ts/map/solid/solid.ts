/** The map in 3D. This module and three.js are fetched only when someone asks for it. */

import { DirectionalLight, Group, HemisphereLight, WebGLRenderer, Scene as World } from "three";
import { el } from "../../shared/dom";
import { between, bounds, distance } from "../../shared/geometry";
import { gettext } from "../../shared/i18n";
import type { Point } from "../../shared/types";
import { CLICK_PX, ZOOM_KEYS } from "../../shared/viewport";
import { extent, type Host, type Renderer, type Scene } from "../scene";
import { Building } from "./building";
import { Eye } from "./eye";
import { Hall } from "./hall";
import { Overlays } from "./overlays";
import { People } from "./people";
import { discard } from "./shapes";

/** Figures grow, up to the limit, so as to stay this many pixels tall. */
const FIGURE_PX = 42;
const LARGEST_FIGURE = 1.45;

export class Solid implements Renderer {
  readonly element: HTMLElement;
  private readonly renderer: WebGLRenderer;
  private readonly world = new World();
  private readonly sun = new DirectionalLight(0xffffff, 1.5);
  private readonly hall = new Hall();
  private readonly eye: Eye;
  private origin: Point = [0, 0];
  private parts = new Group();
  private building!: Building;
  private overlays!: Overlays;
  private people!: People;
  private moved = true;

  constructor(
    private readonly scene: Scene,
    private readonly host: Host,
    context: WebGL2RenderingContext,
  ) {
    const canvas = context.canvas as HTMLCanvasElement;

    this.element = el("div", { class: "map-canvas" }, canvas);
    this.renderer = new WebGLRenderer({ canvas, context, alpha: true });
    // Only what stands still casts a shadow, so the shadows are drawn once for each plan.
    Object.assign(this.renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.renderer.localClippingEnabled = true;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(2048);
    this.sun.shadow.radius = 3;
    const sky = new HemisphereLight(0xffffff, 0x8894a8, 2.1);
    sky.position.set(0, 0, 1);
    this.world.add(sky, this.sun, this.hall);
    this.eye = new Eye(canvas, () => this.viewChanged());
    this.listen(canvas);
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  rebuild(): void {
    const { min, max } = bounds(this.scene.plan.floor);
    this.origin = between(min, max);
    const { scene, origin, host } = this;
    discard(this.parts);
    this.building = new Building(scene, origin, host.requestFrame);
    this.overlays = new Overlays(scene, origin);
    this.people = new People(scene, origin, 128);
    this.parts = new Group().add(this.building, this.overlays, this.people);
    this.world.add(this.parts);
    void this.hall.show(scene.layers.hall ? scene.plan.hall_model : null, origin).then(host.requestFrame);

    const reach = Math.max(...this.floor().map((corner) => Math.hypot(...corner))) + 5;
    this.sun.position.set(-0.45, -0.3, 1).setLength(2 * reach);
    Object.assign(this.sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach });
    this.sun.shadow.camera.updateProjectionMatrix();
    this.renderer.shadowMap.needsUpdate = true;
  }

  refresh(): void {
    const needed = this.scene.walkers.byId.size + (this.scene.snapshot?.crowds?.length ?? 0);
    if (needed > this.people.capacity) {
      discard(this.people);
      this.people = new People(this.scene, this.origin, Math.ceil(1.5 * needed));
      this.parts.add(this.people);
    }
    this.people.refresh();
    this.overlays.refresh();
  }

  draw(): void {
    this.people.move(Math.min(LARGEST_FIGURE, Math.max(1, (FIGURE_PX * this.eye.pixel_m) / 1.8)));
    this.renderer.render(this.world, this.eye.camera);
    if (this.moved) this.host.moved();
    this.moved = false;
  }

  project(x: number, y: number, z: number): Point | null {
    return this.eye.project(x - this.origin[0], y - this.origin[1], z);
  }

  fit(): void {
    this.eye.fit(this.floor());
  }

  zoomBy(factor: number): void {
    this.eye.zoomBy(factor);
  }

  pose(): number[] {
    return this.eye.pose().map((value, index) => value + (this.origin[index % 3] ?? 0));
  }

  look(pose: number[]): void {
    this.eye.look(pose.map((value, index) => value - (this.origin[index % 3] ?? 0)));
  }

  private floor(): Point[] {
    return extent(this.scene.plan).map(([x, y]) => [x - this.origin[0], y - this.origin[1]]);
  }

  private viewChanged(): void {
    this.moved = true;
    this.host.requestFrame();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.element;
    if (!clientWidth || !clientHeight) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(2, devicePixelRatio));
    this.eye.resize(clientWidth, clientHeight);
    this.moved = true;
    this.draw(); // resizing blanks the canvas
  }

  private listen(canvas: HTMLCanvasElement): void {
    canvas.className = "viewport";
    canvas.tabIndex = 0;
    canvas.role = "application";
    canvas.ariaLabel = gettext(
      "Map in 3D. Arrow keys move it, or turn it with Shift; plus and minus zoom, and 0 shows all of it.",
    );
    let pressed: Point = [0, 0];
    canvas.addEventListener("pointerdown", (event) => {
      pressed = [event.offsetX, event.offsetY];
    });
    canvas.addEventListener("click", (event) => {
      if (distance(pressed, [event.offsetX, event.offsetY]) > CLICK_PX) return;
      const point = this.eye.pointAt(pressed, this.building.solids);
      this.host.clicked(point && [point[0] + this.origin[0], point[1] + this.origin[1]], pressed);
    });
    canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (ZOOM_KEYS[event.key]) this.zoomBy(ZOOM_KEYS[event.key]);
      else if (event.key === "0") this.fit();
    });
  }
}
