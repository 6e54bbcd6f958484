/** What stands still: the floor with its plan, walls, fixtures, cameras, doors and counting lines. */

import {
  type BufferGeometry,
  CanvasTexture,
  type Color,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  RepeatWrapping,
  ShadowMaterial,
  SRGBColorSpace,
  TextureLoader,
  Vector3,
} from "three";
import { assetUrl } from "../../shared/api";
import { standingWalls } from "../../shared/geometry";
import { backdropOpacity, forwardArrow } from "../../shared/painter";
import { colour, isDark } from "../../shared/theme";
import type { Backdrop, CameraView, Point } from "../../shared/types";
import type { Scene } from "../scene";
import { fixtureBuilder } from "./fixtures";
import { Builder, band, ordered, SEE_THROUGH, tint } from "./shapes";

/** Walls are solid to this height and glass above it, so that they hide no one. */
const CUTAWAY_M = 1;
const GRID_M = 5;
const SLAB_M = 0.5;
const CAMERA_M = 0.5;

function gridTexture(): CanvasTexture {
  const tile = document.createElement("canvas");
  tile.width = tile.height = 256;
  const ctx = tile.getContext("2d") as CanvasRenderingContext2D;
  ctx.fillStyle = colour("floor");
  ctx.fillRect(0, 0, 256, 256);
  for (let line = 0; line < GRID_M; line++) {
    ctx.fillStyle = colour("wall", line ? 0.09 : 0.24);
    ctx.fillRect((line * 256) / GRID_M, 0, 2, 256);
    ctx.fillRect(0, (line * 256) / GRID_M, 256, 2);
  }
  const texture = new CanvasTexture(tile);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(1 / GRID_M);
  texture.anisotropy = 4;
  texture.colorSpace = SRGBColorSpace;
  return texture;
}

function backdropMesh({ asset, top_left, size_m }: Backdrop, origin: Point, loaded: () => void): Mesh {
  const map = new TextureLoader().load(assetUrl(asset), loaded);
  map.colorSpace = SRGBColorSpace;
  map.anisotropy = 8;
  const material = new MeshBasicMaterial({ map, transparent: true, depthWrite: false, opacity: backdropOpacity() });
  const mesh = new Mesh(new PlaneGeometry(...size_m), material);
  mesh.position.set(top_left[0] + size_m[0] / 2 - origin[0], top_left[1] - size_m[1] / 2 - origin[1], 0);
  return ordered(mesh, "backdrop");
}

/** A small pyramid that opens the way the camera looks, and a plumb line to tell where it hangs. */
function addCamera({ position, forward }: CameraView, faces: Builder, lines: Builder, color: Color): void {
  const eye = new Vector3(...position);
  const ahead = new Vector3(...forward).multiplyScalar(CAMERA_M);
  const across = Math.hypot(ahead.x, ahead.y) > 0.01 ? new Vector3(ahead.y, -ahead.x, 0) : new Vector3(1, 0, 0);
  const up = across
    .setLength(0.55 * CAMERA_M)
    .clone()
    .cross(ahead)
    .setLength(0.36 * CAMERA_M);
  const corners = [
    [1, 1],
    [1, -1],
    [-1, -1],
    [-1, 1],
  ].map(([u, v]) => eye.clone().add(ahead).addScaledVector(across, u).addScaledVector(up, v));
  const add = (builder: Builder, alpha: number, ...points: Vector3[]) => {
    for (const { x, y, z } of points) builder.vertex([x, y], z, color, alpha);
  };
  corners.forEach((corner, index) => {
    const next = corners[(index + 1) % 4];
    add(faces, 0.28, eye, corner, next, eye, next, corner);
    add(lines, 0.75, eye, corner, corner, next);
  });
  lines.vertex([eye.x, eye.y], eye.z, color, 0.3).vertex([eye.x, eye.y], 0, color, 0.03);
}

export class Building extends Group {
  /** All that a click can strike above the floor. */
  readonly solids: Mesh<BufferGeometry, MeshLambertMaterial>;

  constructor({ plan, views, layers }: Scene, origin: Point, loaded: () => void) {
    super();
    const [solid, glass, lines, marks] = [0, 1, 2, 3].map(() => new Builder(origin));
    const [wall, accent] = [tint("wall"), tint("accent")];
    const plinth = tint("machine").lerp(wall, 0.25);

    solid.sides(plan.floor, -SLAB_M, 0, tint("rack"));
    lines.loop(plan.floor, 0, wall, 0.7);
    for (const each of standingWalls(plan.walls, plan.doors)) {
      const outline = band(each, each.thickness_m);
      solid.prism(outline, 0, Math.min(CUTAWAY_M, each.height_m), plinth);
      if (each.height_m <= CUTAWAY_M) continue;
      glass.sides([each.start, each.end], CUTAWAY_M, each.height_m, wall, [0.16, 0.02]);
      lines.vertex(each.start, each.height_m, wall, 0.3).vertex(each.end, each.height_m, wall, 0.3);
    }
    plan.machines.forEach(fixtureBuilder(solid, lines));
    for (const view of layers.cameras ? Object.values(views) : []) addCamera(view, glass, lines, tint("muted"));
    for (const door of plan.doors) marks.stripe(door, 0.3, 0, wall, 0.45);
    for (const line of layers.lines ? plan.lines : []) {
      marks.stripe(line, 0.14, 0, accent, 0.9).sheet(forwardArrow(line, 0.7), 0, accent, 0.9);
    }

    // The floor writes no depth, so nothing painted on it can flicker against it.
    const floor = new Builder(origin).sheet(plan.floor, 0).geometry();
    const shade = new Mesh(floor, new ShadowMaterial({ opacity: isDark() ? 0.42 : 0.13, depthWrite: false }));
    shade.receiveShadow = true;
    this.solids = new Mesh(solid.geometry(), new MeshLambertMaterial({ vertexColors: true }));
    this.solids.geometry.computeVertexNormals();
    this.solids.material.shadowSide = DoubleSide;
    this.solids.castShadow = true;
    this.add(
      ordered(new Mesh(floor, new MeshBasicMaterial({ map: gridTexture(), depthWrite: false })), "floor"),
      shade,
      this.solids,
      ordered(new Mesh(marks.geometry(), new MeshBasicMaterial(SEE_THROUGH)), "marks"),
      ordered(new Mesh(glass.geometry(), new MeshBasicMaterial(SEE_THROUGH)), "glass"),
      ordered(new LineSegments(lines.geometry(), new LineBasicMaterial(SEE_THROUGH)), "glass"),
    );
    if (plan.backdrop && layers.backdrop) this.add(backdropMesh(plan.backdrop, origin, loaded));
  }
}
