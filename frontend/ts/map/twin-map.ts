/** The map with its side panel. It shows the plans and snapshots that it is given, whether live or replayed. */

import { find } from "../shared/dom";
import { inside } from "../shared/geometry";
import { onThemeChange } from "../shared/theme";
import type { PlanDocument, Snapshot } from "../shared/types";
import { emptyHeat, measureDensity } from "./density";
import { Details } from "./details";
import { Monitor } from "./monitor";
import { Panel } from "./panel";
import { type Scene, type Thing, zoneStatus } from "./scene";
import { Stage } from "./stage";
import { chosenLayers, Toolbar } from "./toolbar";
import { Walkers } from "./walkers";
import { isBreach } from "./words";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Everything that needs a plan before it can exist. */
class Parts {
  readonly scene: Scene;
  private readonly stage: Stage;
  private readonly toolbar: Toolbar;
  private readonly panel: Panel;
  private readonly details: Details;
  private readonly monitor: Monitor | null;

  constructor(
    private readonly root: HTMLElement,
    document: PlanDocument,
    live: boolean,
  ) {
    const layers = chosenLayers(document);
    const scene: Scene = { ...document, layers, snapshot: null, walkers: new Walkers(), selected: null, heat: null };
    const select = (thing: Thing | null) => this.select(thing);
    this.scene = scene;
    this.stage = new Stage(root, scene, select);
    this.toolbar = new Toolbar(root, scene, this.stage, () => this.rebuild());
    this.panel = new Panel(root, scene, select);
    this.details = new Details(find(".map-details", HTMLElement, root), scene, live);
    this.monitor = live ? new Monitor(find(".map-monitor", HTMLElement, root), scene) : null;
    find("[data-deselect]", HTMLElement, root).onclick = () => select(null);
    root.addEventListener("keydown", (event) => event.key === "Escape" && select(null));
    onThemeChange(() => this.rebuild());
    this.rebuild();
    void this.toolbar.open();
  }

  rebuild(refit = false): void {
    const { scene } = this;
    scene.layers = chosenLayers(scene);
    scene.heat = scene.layers.heat ? emptyHeat(scene.plan.floor) : null;
    find(".map-legend", HTMLElement, this.root).hidden = !scene.heat;
    this.stage.rebuild(refit);
    this.toolbar.rebuild();
    this.monitor?.rebuild();
    this.refresh();
  }

  refresh(): void {
    const { scene } = this;
    if (scene.heat) measureDensity(scene.heat, scene.snapshot?.people ?? []);
    this.tonePeople();
    this.stage.refresh();
    this.panel.refresh();
    this.details.refresh();
  }

  private select(thing: Thing | null): void {
    this.scene.selected = thing;
    if (thing?.kind === "camera") this.monitor?.show(thing.key);
    this.details.shift();
    this.refresh();
  }

  /** People in a zone that is in breach take its colour. */
  private tonePeople(): void {
    const { scene } = this;
    const zones = scene.plan.zones.map(({ slug, polygon }) => ({ polygon, state: zoneStatus(scene, slug).state }));
    const breached = zones.filter(({ state }) => isBreach(state));
    for (const { id, x, y } of scene.snapshot?.people ?? []) {
      const walker = scene.walkers.byId.get(id);
      if (walker) walker.tone = breached.find(({ polygon }) => inside([x, y], polygon))?.state ?? "person";
    }
  }
}

export class TwinMap {
  private parts: Parts | null = null;
  private readonly veil: HTMLElement;

  /** Only a `live` map shows cameras' pictures and lets limits be changed. */
  constructor(
    private readonly root: HTMLElement,
    private readonly options: { live: boolean },
  ) {
    this.veil = find(".map-veil", HTMLElement, root);
    root.dataset.source = options.live ? "live" : "replay";
  }

  /** The user's view is kept, unless the floor itself has changed. */
  setPlan(document: PlanDocument): void {
    if (!this.parts) {
      this.parts = new Parts(this.root, document, this.options.live);
      return;
    }
    const refit = String(document.plan.floor) !== String(this.parts.scene.plan.floor);
    Object.assign(this.parts.scene, document);
    this.parts.rebuild(refit);
  }

  /** People glide to their new places over `glideMs`. With 0 they jump there, and their trails start afresh. */
  show(snapshot: Snapshot, glideMs: number): void {
    if (!this.parts) return;
    const { scene } = this.parts;
    if (!glideMs) scene.walkers.clear();
    scene.walkers.aim(snapshot.people, snapshot.time, stillness.matches ? 0 : glideMs);
    scene.snapshot = snapshot;
    this.root.dataset.people = String(snapshot.people.length);
    if (this.root.dataset.status !== "showing") this.root.dataset.status = "showing";
    this.parts.refresh();
  }

  /** Greys the map under this sentence. Everything is unknown until the next snapshot. */
  suspend(text: string): void {
    this.root.dataset.status = "suspended";
    delete this.root.dataset.people;
    const sentence = find("p", HTMLElement, this.veil);
    if (sentence.textContent !== text) sentence.textContent = text;
    if (!this.parts?.scene.snapshot) return;
    this.parts.scene.snapshot = null;
    this.parts.scene.walkers.clear();
    this.parts.refresh();
  }
}
