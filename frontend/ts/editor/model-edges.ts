/** A glTF model's edges as seen from above. A module of its own, so that three.js loads only when there is a model. */

import { EdgesGeometry, Mesh, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Point } from "../shared/types";

const CREASE_DEG = 30;
const MOST_EDGES = 40_000;

/** Pairs of ends, in the model's own units, the longest first. */
export async function edgesFromAbove(url: string): Promise<[Point, Point][]> {
  const { scene } = await new GLTFLoader().loadAsync(url);
  const edges: [Point, Point, number][] = [];
  const vertex = new Vector3();
  scene.updateMatrixWorld(true);
  scene.traverse((part) => {
    if (!(part instanceof Mesh)) return;
    const ends = new EdgesGeometry(part.geometry, CREASE_DEG).attributes.position;
    const end = (at: number): Point => {
      vertex.fromBufferAttribute(ends, at).applyMatrix4(part.matrixWorld);
      return [vertex.x, -vertex.z];
    };
    for (let at = 0; at < ends.count; at += 2) {
      const [a, b] = [end(at), end(at + 1)];
      edges.push([a, b, Math.hypot(a[0] - b[0], a[1] - b[1])]);
    }
  });
  return edges
    .sort((a, b) => b[2] - a[2])
    .slice(0, MOST_EDGES)
    .map(([a, b]) => [a, b]);
}
