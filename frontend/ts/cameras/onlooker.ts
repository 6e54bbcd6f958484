/** Gathers the boxes of people from some seconds of a camera's pictures, for an estimate of its calibration. */

import { request, workshopApi } from "../shared/api";
import { gettext } from "../shared/i18n";
import type { Point } from "../shared/types";

const PICTURES = 20;
const EVERY_MS = 400;
const SILENCE_MS = 45_000;
const MOST_BOXES = 500;

/** The boxes are in the pixels of a picture of `size`. `onProgress` is told the share done. */
export async function gatherBoxes(
  camera: string,
  size: Point,
  onProgress: (share: number) => void,
): Promise<number[][]> {
  const pictures = new Map<string, number[][]>();
  let freshAt = performance.now();
  while (pictures.size < PICTURES) {
    const response = await request(workshopApi(`cameras/${camera}/picture/`));
    const time = response.headers.get("X-Time");
    if (time && !pictures.has(time)) {
      const picture = await createImageBitmap(await response.blob());
      const scale = [size[0] / picture.width, size[1] / picture.height];
      picture.close();
      const boxes: number[][] = JSON.parse(response.headers.get("X-Boxes") ?? "[]");
      pictures.set(
        time,
        boxes.map((box) => box.map((value, at) => (at < 4 ? value * scale[at % 2] : value))),
      );
      freshAt = performance.now();
      onProgress(pictures.size / PICTURES);
    } else if (performance.now() - freshAt > SILENCE_MS) {
      throw new Error(gettext("The camera is sending no pictures. Its page says why."));
    }
    await new Promise((resume) => setTimeout(resume, EVERY_MS));
  }
  return [...pictures.values()]
    .flat()
    .sort((a, b) => b[4] - a[4])
    .slice(0, MOST_BOXES);
}
