/** Geometry from a plan's outlines. The scene has z up, like the plan. */

import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  InstancedMesh,
  type Material,
  type Mesh,
  type Object3D,
  ShapeUtils,
  Texture,
  Vector2,
} from "three";
import { distance, edges } from "../../shared/geometry";
import { colour } from "../../shared/theme";
import type { Point, Segment } from "../../shared/types";

const WHITE = new Color(1, 1, 1);

export const tint = (token: string): Color => new Color(colour(token));

/** The rectangle round a segment, which reaches past its ends by half its width so that corners close. */
export function band({ start, end }: Segment, width_m: number): Point[] {
  const step = width_m / 2 / (distance(start, end) || 1);
  const [dx, dy] = [(end[0] - start[0]) * step, (end[1] - start[1]) * step];
  return [
    [start[0] - dx + dy, start[1] - dy - dx],
    [end[0] + dx + dy, end[1] + dy - dx],
    [end[0] + dx - dy, end[1] + dy + dx],
    [start[0] - dx - dy, start[1] - dy + dx],
  ];
}

function anticlockwise(polygon: Point[]): Point[] {
  return ShapeUtils.isClockWise(polygon.map(([x, y]) => new Vector2(x, y))) ? polygon.toReversed() : polygon;
}

/**
 * Collects triangles, or lines, into one geometry, so that a whole hall takes a few draw calls.
 * Vertices are measured from `origin`: a surveyed plan's coordinates are too large for a GPU's floats.
 */
export class Builder {
  private readonly positions: number[] = [];
  private readonly colours: number[] = [];

  constructor(private readonly origin: Point) {}

  vertex([x, y]: Point, z: number, { r, g, b }: Color = WHITE, alpha = 1): this {
    this.positions.push(x - this.origin[0], y - this.origin[1], z);
    this.colours.push(r, g, b, alpha);
    return this;
  }

  sheet(polygon: Point[], z: number, color = WHITE, alpha = 1): this {
    const ring = anticlockwise(polygon);
    const flat = ring.map(([x, y]) => new Vector2(x - this.origin[0], y - this.origin[1]));
    for (const corner of ShapeUtils.triangulateShape(flat, []).flat()) this.vertex(ring[corner], z, color, alpha);
    return this;
  }

  /** Upright faces round a polygon, whose opacity runs from the first of `alpha` at the foot to the second. */
  sides(polygon: Point[], low: number, high: number, color = WHITE, alpha = [1, 1], foot = color): this {
    for (const { start, end } of edges(anticlockwise(polygon))) {
      this.vertex(start, low, foot, alpha[0]).vertex(end, low, foot, alpha[0]).vertex(end, high, color, alpha[1]);
      this.vertex(start, low, foot, alpha[0]).vertex(end, high, color, alpha[1]).vertex(start, high, color, alpha[1]);
    }
    return this;
  }

  /** A block that darkens towards its foot, as things do where less light reaches. */
  prism(polygon: Point[], low: number, high: number, color: Color): this {
    return this.sides(polygon, low, high, color, [1, 1], color.clone().multiplyScalar(0.7)).sheet(polygon, high, color);
  }

  /** A stripe painted along a segment. */
  stripe(segment: Segment, width_m: number, z: number, color = WHITE, alpha = 1): this {
    const corners = band(segment, width_m);
    for (const corner of [0, 1, 2, 0, 2, 3]) this.vertex(corners[corner], z, color, alpha);
    return this;
  }

  /** For line segments only. */
  loop(polygon: Point[], z: number, color = WHITE, alpha = 1): this {
    for (const { start, end } of edges(polygon)) this.vertex(start, z, color, alpha).vertex(end, z, color, alpha);
    return this;
  }

  /** Texture coordinates are the floor's metres. */
  geometry(): BufferGeometry {
    const geometry = new BufferGeometry();
    const uv = this.positions.filter((_, index) => index % 3 < 2);
    geometry.setAttribute("position", new Float32BufferAttribute(this.positions, 3));
    geometry.setAttribute("color", new Float32BufferAttribute(this.colours, 4));
    geometry.setAttribute("uv", new Float32BufferAttribute(uv, 2));
    return geometry;
  }
}

/** Settings for what is painted on the floor or seen through. Such things are drawn in their `renderOrder`. */
export const SEE_THROUGH = { vertexColors: true, transparent: true, depthWrite: false } as const;

const ORDER = {
  floor: -2,
  backdrop: -1,
  ghosts: 0.1,
  figures: 0.2,
  marks: 1,
  zones: 2,
  heat: 3,
  trails: 4,
  halos: 5,
  volumes: 6,
  glass: 7,
};

export function ordered<T extends Object3D>(object: T, order: keyof typeof ORDER): T {
  object.renderOrder = ORDER[order];
  return object;
}

/** Takes an object out of the scene and frees what it holds on the GPU, which no garbage collector does. */
export function discard(object: Object3D): void {
  object.removeFromParent();
  object.traverse((part) => {
    const { geometry, material } = part as Partial<Mesh>;
    if (part instanceof InstancedMesh) part.dispose();
    geometry?.dispose();
    for (const each of [material ?? []].flat() as Material[]) {
      for (const value of Object.values(each)) if (value instanceof Texture) value.dispose();
      each.dispose();
    }
  });
}
