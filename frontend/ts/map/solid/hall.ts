/** The workshop's own glTF model of its hall. */

import { Group, MathUtils, type Mesh, MeshStandardMaterial, type Object3D, Plane, Vector3 } from "three";
import { assetUrl } from "../../shared/api";
import { toast } from "../../shared/dom";
import { gettext } from "../../shared/i18n";
import type { HallModel, Point } from "../../shared/types";
import { discard } from "./shapes";

/** The model is cut off at this height, so that its roof does not hide the floor. */
const ROOF_M = 4;
const UNDER_THE_ROOF = [new Plane(new Vector3(0, 0, -1), ROOF_M)];

function openUp(part: Object3D): void {
  for (const material of [(part as Partial<Mesh>).material ?? []].flat()) {
    material.clippingPlanes = UNDER_THE_ROOF;
    // Metal shows only what it reflects, and here there is nothing to reflect.
    if (material instanceof MeshStandardMaterial) material.metalness = 0;
  }
}

export class Hall extends Group {
  private asset: string | null = null;

  /** Resolves once the model is in the scene, or has failed. A model is fetched only once. */
  async show(model: HallModel | null, origin: Point): Promise<void> {
    this.visible = model !== null;
    if (!model) return;
    this.position.set(model.origin[0] - origin[0], model.origin[1] - origin[1], 0);
    this.rotation.z = MathUtils.degToRad(model.rotation_deg);
    this.scale.setScalar(model.scale);
    if (model.asset === this.asset) return;
    this.asset = model.asset;
    [...this.children].forEach(discard);
    try {
      const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
      const { scene } = await new GLTFLoader().loadAsync(assetUrl(model.asset));
      if (model.asset !== this.asset) return;
      scene.rotation.x = Math.PI / 2; // glTF has y up
      scene.position.z = -0.02 / model.scale; // its floor must lie under what is painted on ours
      scene.traverse(openUp);
      this.add(scene);
    } catch {
      this.asset = null;
      toast(gettext("The hall's 3D model could not be loaded. The map is shown without it."), "warning");
    }
  }
}
