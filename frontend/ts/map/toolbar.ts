/** The controls over the map: 2D or 3D, layers, saved views and zoom. */

import { el, fill, find, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { prefer, preferences, type SavedView } from "./preferences";
import type { Layer, Mode, Scene } from "./scene";
import type { Stage } from "./stage";

const ZOOM_STEP = 1.4;
/** More fields of view than this, all at once, hide the floor. */
const FEW_CAMERAS = 3;

export function chosenLayers({ plan }: Pick<Scene, "plan">): Record<Layer, boolean> {
  const roomy = matchMedia("(min-width: 601px)").matches;
  const pins = { cameras: roomy, stations: roomy, lines: roomy, fields: roomy && plan.cameras.length <= FEW_CAMERAS };
  return { zones: true, trails: true, backdrop: true, hall: true, heat: false, ...pins, ...preferences().layers };
}

export class Toolbar {
  private readonly boxes: HTMLInputElement[];
  private readonly list: HTMLElement;

  constructor(
    root: HTMLElement,
    private readonly scene: Scene,
    private readonly stage: Stage,
    private readonly layersChanged: () => void,
  ) {
    const on = (selector: string, act: (control: HTMLElement) => void) => {
      for (const control of root.querySelectorAll<HTMLElement>(selector)) control.onclick = () => act(control);
    };
    on("[data-mode]", ({ dataset }) => {
      prefer({ mode: dataset.mode as Mode, opening: null });
      void stage.switchTo(dataset.mode as Mode);
    });
    on("[data-zoom]", ({ dataset }) => stage.renderer.zoomBy(ZOOM_STEP ** Number(dataset.zoom)));
    on("[data-fit]", () => {
      prefer({ opening: null });
      stage.renderer.fit();
    });
    this.boxes = [...root.querySelectorAll<HTMLInputElement>("input[data-layer]")];
    for (const box of this.boxes) {
      box.onchange = () => {
        prefer({ layers: { ...preferences().layers, [box.dataset.layer as Layer]: box.checked } });
        layersChanged();
      };
    }
    this.list = find("[data-views]", HTMLElement, root);
    const form = find("[data-save-view]", HTMLFormElement, root);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.save(find("input", HTMLInputElement, form).value.trim());
      form.reset();
    };
    this.listViews();
  }

  /** The address may name the mode, for a screen that no one will touch. */
  async open(): Promise<void> {
    const { views, opening, mode } = preferences();
    const asked = new URLSearchParams(location.search).get("view");
    const view = views?.find(({ name }) => name === opening);
    if (view && (!asked || asked === view.mode)) await this.recall(view);
    else await this.stage.switchTo(asked === "2d" || asked === "3d" ? asked : mode);
  }

  rebuild(): void {
    const { plan, layers } = this.scene;
    const absent = {
      backdrop: !plan.backdrop,
      hall: !plan.hall_model,
      stations: !plan.workstations.length,
      lines: !plan.lines.length,
    };
    for (const box of this.boxes) {
      box.checked = layers[box.dataset.layer as Layer];
      (box.parentElement as HTMLElement).hidden = absent[box.dataset.layer as keyof typeof absent] ?? false;
    }
  }

  private async recall({ mode, pose }: SavedView): Promise<void> {
    await this.stage.switchTo(mode);
    if (this.stage.mode === mode) this.stage.renderer.look(pose);
  }

  private save(name: string): void {
    const view = { name, mode: this.stage.mode, pose: this.stage.renderer.pose(), layers: this.scene.layers };
    prefer({ views: [...without(name), view], opening: name });
    this.listViews();
  }

  private listViews(): void {
    const rows = (preferences().views ?? []).map((view) => {
      const open = el("button", {}, icon(view.mode === "3d" ? "cube" : "map"), view.name);
      const label = gettext("Delete the view “%(name)s”", { name: view.name });
      const remove = el("button", { class: "quiet square small", "aria-label": label, title: label }, icon("trash"));
      open.onclick = () => {
        prefer({ opening: view.name, layers: view.layers });
        this.list.closest("details")?.removeAttribute("open");
        this.layersChanged();
        void this.recall(view);
      };
      remove.onclick = () => {
        prefer({ views: without(view.name) });
        this.listViews();
      };
      return el("li", {}, open, remove);
    });
    fill(this.list, ...rows);
  }
}

const without = (name: string): SavedView[] => (preferences().views ?? []).filter((view) => view.name !== name);
