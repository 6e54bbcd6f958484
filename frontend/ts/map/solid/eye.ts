/** The viewpoint in 3D: it orbits, pans and zooms by mouse, touch and keyboard. */

import { MathUtils, type Object3D, PerspectiveCamera, Plane, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { bounds } from "../../shared/geometry";
import type { Point } from "../../shared/types";

const FLOOR = new Plane(new Vector3(0, 0, 1));
const FIELD_DEG = 30;
const TILT = MathUtils.degToRad(42);
const TURN = MathUtils.degToRad(11);
/** How much of the canvas's width and height a fitted floor takes. */
const FILL = [0.94, 0.78];

export class Eye {
  readonly camera = new PerspectiveCamera(FIELD_DEG);
  /** Until the user moves the view, it refits whenever the canvas changes size. */
  private fittedTo: Point[] | null = null;
  private readonly controls: OrbitControls;
  private readonly scratch = new Vector3();
  private width = 1;
  private height = 1;

  constructor(canvas: HTMLCanvasElement, changed: () => void) {
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, {
      maxPolarAngle: MathUtils.degToRad(84),
      minDistance: 4,
      screenSpacePanning: false,
      zoomToCursor: true,
      keyPanSpeed: 40,
      keyRotateSpeed: 12,
    });
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => {
      this.fittedTo = null;
      this.focus();
      changed();
    });
  }

  /** The metres that one pixel spans at the middle of the view. */
  get pixel_m(): number {
    return (2 * this.controls.getDistance() * Math.tan(MathUtils.degToRad(FIELD_DEG / 2))) / this.height;
  }

  resize(width: number, height: number): void {
    [this.width, this.height] = [width, height];
    this.camera.aspect = width / height;
    this.focus();
    if (this.fittedTo) this.fit(this.fittedTo);
  }

  fit(floor: Point[]): void {
    const { min, max } = bounds(floor);
    const span = Math.max(5, Math.hypot(max[0] - min[0], max[1] - min[1]));
    const turn = TURN + (max[0] - min[0] > 1.3 * (max[1] - min[1]) && this.camera.aspect < 0.8 ? Math.PI / 2 : 0);
    const back = new Vector3(Math.sin(turn) * Math.sin(TILT), -Math.cos(turn) * Math.sin(TILT), Math.cos(TILT));
    const target = new Vector3((min[0] + max[0]) / 2, (min[1] + max[1]) / 2, 0);
    let range = 3 * span;
    this.controls.maxDistance = 12 * span;
    // Perspective makes the near side larger, so the range and the middle are found by a few corrections.
    for (let round = 0; round < 12; round++) {
      this.look([...target.clone().addScaledVector(back, range), ...target]);
      const seen = bounds(floor.map(([x, y]) => this.project(x, y, 0) ?? [0, 0]));
      const middle = this.pointAt([
        (seen.min[0] + seen.max[0]) / 2,
        (seen.min[1] + seen.max[1]) / 2 - 0.02 * this.height,
      ]);
      if (middle) target.set(...middle, 0);
      const share = Math.max(
        (seen.max[0] - seen.min[0]) / this.width / FILL[0],
        (seen.max[1] - seen.min[1]) / this.height / FILL[1],
      );
      range *= share ** 0.7;
    }
    this.fittedTo = floor;
  }

  zoomBy(factor: number): void {
    this.camera.position.lerp(this.controls.target, 1 - 1 / factor);
    this.controls.update();
  }

  pose(): number[] {
    return [...this.camera.position, ...this.controls.target];
  }

  look(pose: number[]): void {
    this.fittedTo = null;
    this.camera.position.fromArray(pose);
    this.controls.target.fromArray(pose, 3);
    this.controls.update();
    this.focus();
  }

  project(x: number, y: number, z: number): Point | null {
    const seen = this.scratch.set(x, y, z).applyMatrix4(this.camera.matrixWorldInverse);
    if (seen.z >= 0) return null;
    seen.applyMatrix4(this.camera.projectionMatrix);
    return [((1 + seen.x) * this.width) / 2, ((1 - seen.y) * this.height) / 2];
  }

  /** The place on the floor under what a pixel shows: one of the solids, or else the floor itself. */
  pointAt([u, v]: Point, solids?: Object3D): Point | null {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * u) / this.width - 1, 1 - (2 * v) / this.height), this.camera);
    const struck = solids && caster.intersectObject(solids)[0];
    const point = struck
      ? caster.ray.at(struck.distance + 0.05, this.scratch)
      : caster.ray.intersectPlane(FLOOR, this.scratch);
    return point && [point.x, point.y];
  }

  /** Keeps the depth buffer's precision round what is looked at. */
  private focus(): void {
    const range = this.controls.getDistance() || 1;
    this.camera.near = range / 20;
    this.camera.far = range * 20 + 300;
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }
}
