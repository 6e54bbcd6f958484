/** The small marks over the map: cameras, stations, counting lines, suppressions, crowds and the chosen person. */

import { type Child, el, icon } from "../shared/dom";
import { between } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { cameraWord, stationText } from "../shared/states";
import type { Camera, Workstation } from "../shared/types";
import { Rows, update } from "./rows";
import { cameraStatus, isSelected, peopleAt, type Renderer, type Scene, type Thing } from "./scene";

const STATION_HEIGHT_M = 2.2;

interface Pin {
  id: string;
  thing?: Thing;
  at: [number, number, number];
  classes: string;
  symbol: string;
  label: string;
  text?: string;
  progress?: [number, number];
}

export class Pins {
  private readonly rows: Rows<Pin>;
  private readonly places = new Map<HTMLElement, Pin["at"]>();
  private readonly marker = el("span", { class: "map-marker", hidden: true }, icon("down"));
  private placed = "";

  constructor(
    layer: HTMLElement,
    private readonly scene: Scene,
    select: (thing: Thing) => void,
    private readonly displaced: () => void,
  ) {
    layer.after(this.marker);
    const make = ({ thing }: Pin) => {
      if (!thing) return el("span", { role: "img" });
      const button = el("button", { [`data-${thing.kind}`]: thing.key });
      button.onclick = () => select(thing);
      return button;
    };
    this.rows = new Rows(
      layer,
      (pin) => pin.id,
      make,
      (element, pin) => this.fill(element, pin),
    );
  }

  refresh(): void {
    const { plan, layers, snapshot } = this.scene;
    const pins = [
      ...plan.workstations
        .filter(({ slug }) => layers.stations || snapshot?.stations?.[slug]?.state === "over")
        .map((station) => this.station(station)),
      ...(layers.lines ? this.lines() : []),
      ...plan.cameras.flatMap((camera) => this.camera(camera) ?? []),
      ...this.suppressions(),
      ...(snapshot?.crowds ?? []).map(
        ({ x, y, count }, index): Pin => ({
          id: `crowd ${index}`,
          at: [x, y, 3.2],
          classes: "over loud",
          symbol: "people",
          label: gettext("Crowding"),
          text: String(count),
        }),
      ),
    ];
    this.places.clear();
    this.rows.show(pins);
    const wanted = pins.map((pin) => `${pin.id} ${pin.at}`).join();
    if (wanted !== this.placed) this.displaced();
    this.placed = wanted;
  }

  place(renderer: Renderer): void {
    for (const [element, at] of this.places) put(element, renderer, at);
  }

  /** Keeps the marker over the chosen person. */
  follow(renderer: Renderer): void {
    const { selected, walkers } = this.scene;
    const walker = selected?.kind === "person" ? walkers.byId.get(Number(selected.key)) : null;
    if (walker) put(this.marker, renderer, [walker.x, walker.y, 2.2]);
    else if (!this.marker.hidden) this.marker.hidden = true;
  }

  private fill(element: HTMLElement, { at, ...pin }: Pin): void {
    const selected = pin.thing && isSelected(this.scene, pin.thing.kind, pin.thing.key);
    this.places.set(element, at);
    update(element, [pin, selected], (): Child[] => {
      element.className = `map-pin ${pin.classes}`;
      element.ariaLabel = element.title = pin.text ? `${pin.label}: ${pin.text}` : pin.label;
      if (pin.thing) element.ariaExpanded = String(selected);
      const [value, max] = pin.progress ?? [];
      if (max) element.ariaLabel += `, ${gettext("Step %(step)s of %(steps)s", { step: value ?? 0, steps: max })}`;
      return [icon(pin.symbol), pin.text, pin.progress && el("progress", { value, max, "aria-hidden": "true" })];
    });
  }

  /** A camera at fault shows even with the layer off. */
  private camera({ slug, name }: Camera): Pin | null {
    const status = cameraStatus(this.scene, slug);
    const faulty = status !== null && status !== "ok";
    const at = this.scene.views[slug]?.position;
    if (!at || !(this.scene.layers.cameras || faulty)) return null;
    return {
      id: `camera ${slug}`,
      thing: { kind: "camera", key: slug },
      at,
      classes: faulty ? "over loud" : "camera",
      symbol: faulty ? "camera-off" : "camera",
      label: faulty ? `${name}: ${cameraWord(status)}` : name,
    };
  }

  private station({ slug, name, position, kind }: Workstation): Pin {
    const badge = this.scene.snapshot?.stations?.[slug];
    const present = peopleAt(this.scene, position);
    return {
      id: `station ${slug}`,
      thing: { kind: "station", key: slug },
      at: [...position, STATION_HEIGHT_M],
      classes: `station ${badge?.state ?? (present ? "accent" : "")}`,
      symbol: badge && badge.state !== "ok" ? badge.state : kind === "work" ? "workstation" : "inspection",
      label: name,
      text: badge ? stationText(badge) : present ? String(present) : undefined,
      progress: badge?.progress,
    };
  }

  /** No layer hides these: whoever reads the map must know what is not counted. */
  private suppressions(): Pin[] {
    return (this.scene.snapshot?.suppressions ?? []).flatMap(({ id, x, y, paused }): Pin | Pin[] =>
      x === null || y === null
        ? []
        : {
            id: `suppression ${id}`,
            thing: { kind: "suppression", key: String(id) },
            at: [x, y, 0],
            classes: paused ? "near" : "unknown",
            symbol: paused ? "pause" : "eye-off",
            label: gettext("Suppressed false detection"),
          },
    );
  }

  private lines(): Pin[] {
    return this.scene.plan.lines.map(({ slug, name, start, end }) => {
      const crossed = this.scene.snapshot?.lines?.[slug];
      return {
        id: `line ${slug}`,
        thing: { kind: "line", key: slug },
        at: [...between(start, end, 1.1), 0],
        classes: "line",
        symbol: "line",
        label: name,
        text: crossed && `${crossed.forward} · ${crossed.backward}`,
      };
    });
  }
}

function put(element: HTMLElement, renderer: Renderer, at: Pin["at"]): void {
  const point = renderer.project(...at);
  element.hidden = !point;
  if (point) element.style.translate = `calc(${Math.round(point[0])}px - 50%) calc(${Math.round(point[1])}px - 50%)`;
}
