/** One worker in a hard hat, facing along x. The vertex shader swings the limbs, so a crowd is one draw call. */

import {
  type BufferGeometry,
  CapsuleGeometry,
  CustomBlending,
  CylinderGeometry,
  Float32BufferAttribute,
  GreaterDepth,
  type Material,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const HIP_M = 0.9;
const SHOULDER_M = 1.4;

/** `reach` is the radians that the part swings about the height `joint_m` at full stride. */
function part(geometry: BufferGeometry, shade: number, reach = 0, joint_m = 0): BufferGeometry {
  const each = (values: number[]) => Array.from({ length: geometry.attributes.position.count }, () => values).flat();
  geometry.setAttribute("color", new Float32BufferAttribute(each([shade, shade, shade]), 3));
  geometry.setAttribute("limb", new Float32BufferAttribute(each([reach, joint_m]), 2));
  return geometry;
}

const upright = (geometry: BufferGeometry) => geometry.rotateX(Math.PI / 2);

export function figureGeometry(): BufferGeometry {
  const limbs = [1, -1].flatMap((side) => [
    part(upright(new CapsuleGeometry(0.095, 0.76, 1, 5)).translate(0, 0.11 * side, 0.475), 0.45, 0.55 * side, HIP_M),
    part(upright(new CapsuleGeometry(0.065, 0.5, 1, 5)).translate(0, 0.3 * side, 1.12), 0.8, -0.5 * side, SHOULDER_M),
  ]);
  return mergeGeometries([
    ...limbs,
    part(
      upright(new CapsuleGeometry(0.24, 0.24, 2, 8))
        .scale(0.68, 1, 1)
        .translate(0, 0, 1.15),
      1,
    ),
    part(upright(new SphereGeometry(0.14, 8, 5)).translate(0.01, 0, 1.65), 1.25),
    part(
      upright(new CylinderGeometry(0.15, 0.165, 0.03, 8))
        .scale(1.2, 1, 1)
        .translate(0.05, 0, 1.69),
      1.25,
    ),
  ]);
}

export const figureMaterial = (): Material => walking(new MeshLambertMaterial({ vertexColors: true }));

/** Shows only where something solid is in front. It blends without being "transparent", to be drawn before the figures. */
export const ghostMaterial = (): Material =>
  walking(
    new MeshBasicMaterial({ depthFunc: GreaterDepth, depthWrite: false, blending: CustomBlending, opacity: 0.3 }),
  );

function walking(material: Material): Material {
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `attribute vec2 limb;\nattribute float swing;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      `#include <begin_vertex>
      float angle = limb.x * swing;
      vec2 joint = vec2(0.0, limb.y);
      transformed.xz = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (transformed.xz - joint) + joint;`,
    );
  };
  return material;
}
