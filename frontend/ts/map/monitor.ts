/** One camera's picture at the foot of the side panel. */

import { el, fill, find } from "../shared/dom";
import { watchPicture } from "../shared/pictures";
import { update } from "./rows";
import type { Scene } from "./scene";

export class Monitor {
  private readonly choice: HTMLSelectElement;
  private readonly frame: HTMLElement;
  private camera = "";
  private stop = () => {};

  constructor(
    private readonly root: HTMLElement,
    private readonly scene: Scene,
  ) {
    this.choice = find("select", HTMLSelectElement, root);
    this.frame = find(".picture", HTMLElement, root);
    this.choice.onchange = () => this.show(this.choice.value);
  }

  rebuild(): void {
    const { cameras } = this.scene.plan;
    this.root.hidden = !cameras.length;
    const options = cameras.map(({ slug, name }) => [slug, name]);
    update(this.choice, options, () => options.map(([value, name]) => el("option", { value }, name)));
    // A camera that looks along the floor shows more at a glance than one that looks straight down.
    const level = cameras.find(({ slug }) => (this.scene.views[slug]?.forward[2] ?? -1) > -0.9);
    this.show((cameras.find(({ slug }) => slug === this.camera) ?? level ?? cameras[0])?.slug ?? "");
  }

  show(camera: string): void {
    this.choice.value = camera;
    if (camera === this.camera) return;
    this.camera = camera;
    this.stop();
    fill(this.frame);
    if (camera) this.stop = watchPicture(this.frame, camera);
  }
}
