/** Everyone on the floor, in four draw calls: figures, their ghosts behind machines, halos (crowds have them too), trails. */

import {
  BufferAttribute,
  BufferGeometry,
  type Color,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  Mesh,
  MeshBasicMaterial,
  RingGeometry,
} from "three";
import type { Point } from "../../shared/types";
import type { Scene } from "../scene";
import { TRAIL_POINTS, type Walker } from "../walkers";
import { figureGeometry, figureMaterial, ghostMaterial } from "./figure";
import { ordered, SEE_THROUGH, tint } from "./shapes";

const HALO_M = 0.48;
const TRAIL_WIDTH_M = 0.13;
const TRAIL_VERTICES = 2 * (TRAIL_POINTS + 1);
const TRAIL_INDICES = 6 * TRAIL_POINTS;

/** A disc of radius one that brightens towards its rim. */
function haloGeometry(): BufferGeometry {
  const geometry = new RingGeometry(0, 1, 20, 3);
  const { position } = geometry.attributes;
  const colours = Array.from({ length: position.count }, (_, i) => [
    1,
    1,
    1,
    0.12 + 0.5 * Math.hypot(position.getX(i), position.getY(i)) ** 6,
  ]);
  return geometry.setAttribute("color", new Float32BufferAttribute(colours.flat(), 4));
}

function trailGeometry(capacity: number): BufferGeometry {
  const indices = Uint32Array.from({ length: capacity * TRAIL_INDICES }, (_, i) => {
    const first = Math.floor(i / TRAIL_INDICES) * TRAIL_VERTICES + 2 * Math.floor((i % TRAIL_INDICES) / 6);
    return first + [0, 1, 2, 2, 1, 3][i % 6];
  });
  return new BufferGeometry()
    .setIndex(new BufferAttribute(indices, 1))
    .setAttribute("position", new BufferAttribute(new Float32Array(capacity * TRAIL_VERTICES * 3), 3))
    .setAttribute("color", new BufferAttribute(new Float32Array(capacity * TRAIL_VERTICES * 4), 4));
}

/** Writes the matrix of an instance that stands at (x, y), turned about z. The rest of it stays the identity's. */
function place(mesh: InstancedMesh, index: number, x: number, y: number, angle: number, size: number): void {
  const matrix = mesh.instanceMatrix.array;
  const at = 16 * index;
  matrix[at] = matrix[at + 5] = size * Math.cos(angle);
  matrix[at + 1] = size * Math.sin(angle);
  matrix[at + 4] = -matrix[at + 1];
  matrix[at + 10] = size;
  matrix[at + 12] = x;
  matrix[at + 13] = y;
}

export class People extends Group {
  private readonly figures: InstancedMesh;
  private readonly ghosts: InstancedMesh;
  private readonly halos: InstancedMesh;
  private readonly trails: Mesh;
  private readonly swings: InstancedBufferAttribute;
  private readonly tints = new Map<string, Color>();

  /** `capacity` is the most people and crowds, together, that it can draw. */
  constructor(
    private readonly scene: Scene,
    private readonly origin: Point,
    readonly capacity: number,
  ) {
    super();
    this.swings = new InstancedBufferAttribute(new Float32Array(capacity), 1);
    this.figures = new InstancedMesh(figureGeometry().setAttribute("swing", this.swings), figureMaterial(), capacity);
    this.halos = new InstancedMesh(haloGeometry(), new MeshBasicMaterial(SEE_THROUGH), capacity);
    this.figures.instanceColor = this.halos.instanceColor = new InstancedBufferAttribute(
      new Float32Array(3 * capacity),
      3,
    );
    this.ghosts = new InstancedMesh(this.figures.geometry, ghostMaterial(), capacity);
    this.ghosts.instanceMatrix = this.figures.instanceMatrix;
    this.ghosts.instanceColor = this.figures.instanceColor;
    this.trails = new Mesh(
      trailGeometry(capacity),
      new MeshBasicMaterial({ ...SEE_THROUGH, side: DoubleSide, forceSinglePass: true }),
    );
    this.trails.visible = scene.layers.trails;
    this.add(
      ordered(this.ghosts, "ghosts"),
      ordered(this.figures, "figures"),
      ordered(this.halos, "halos"),
      ordered(this.trails, "trails"),
    );
    for (const child of this.children) child.frustumCulled = false;
  }

  /** Takes the snapshot's colours and crowds. */
  refresh(): void {
    const { figures, halos, origin } = this;
    const fades = this.trails.geometry.attributes.color;
    let index = 0;
    for (const walker of this.scene.walkers.byId.values()) {
      const color = this.tint(walker.tone);
      figures.setColorAt(index, color);
      for (let vertex = 0; vertex < TRAIL_VERTICES; vertex++) {
        fades.setXYZW(
          index * TRAIL_VERTICES + vertex,
          color.r,
          color.g,
          color.b,
          0.6 * (1 - (vertex >> 1) / TRAIL_POINTS),
        );
      }
      index++;
    }
    figures.count = this.ghosts.count = index;
    this.trails.geometry.setDrawRange(0, index * TRAIL_INDICES);
    for (const crowd of this.scene.snapshot?.crowds ?? []) {
      halos.setColorAt(index, this.tint("over-paint"));
      place(halos, index++, crowd.x - origin[0], crowd.y - origin[1], 0, crowd.radius_m);
    }
    halos.count = index;
    fades.needsUpdate = (figures.instanceColor as InstancedBufferAttribute).needsUpdate = true;
  }

  /** `size` enlarges the figures, so that they can still be made out from far above. */
  move(size: number): void {
    const { figures, halos, trails, swings, origin } = this;
    let index = 0;
    for (const walker of this.scene.walkers.byId.values()) {
      place(figures, index, walker.x - origin[0], walker.y - origin[1], walker.heading, size);
      place(halos, index, walker.x - origin[0], walker.y - origin[1], 0, HALO_M * size);
      swings.array[index] = walker.swing;
      if (trails.visible) this.layTrail(walker, index, TRAIL_WIDTH_M * size);
      index++;
    }
    figures.instanceMatrix.needsUpdate = halos.instanceMatrix.needsUpdate = swings.needsUpdate = true;
    trails.geometry.attributes.position.needsUpdate = trails.visible;
  }

  private layTrail({ x, y, trail }: Walker, index: number, halfWidth_m: number): void {
    const positions = this.trails.geometry.attributes.position.array;
    let at = index * TRAIL_VERTICES * 3;
    for (let point = 0; point <= TRAIL_POINTS; point++, at += 6) {
      const px = point ? trail[2 * point - 2] : x;
      const py = point ? trail[2 * point - 1] : y;
      const next = 2 * Math.min(point + 1, TRAIL_POINTS - 1);
      const dx = trail[next] - px;
      const dy = trail[next + 1] - py;
      // The added length narrows the ribbon to nothing where someone stood still.
      const step = halfWidth_m / Math.sqrt(dx * dx + dy * dy + 0.05);
      positions[at] = px - this.origin[0] - dy * step;
      positions[at + 1] = py - this.origin[1] + dx * step;
      positions[at + 3] = px - this.origin[0] + dy * step;
      positions[at + 4] = py - this.origin[1] - dx * step;
    }
  }

  private tint(token: string): Color {
    if (!this.tints.has(token)) this.tints.set(token, tint(token));
    return this.tints.get(token) as Color;
  }
}
