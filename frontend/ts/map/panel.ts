/** Beside the map: people on site, open alarms, zones by urgency and the cameras' health. */

import { alarmOrigin, alarmUrl, kindWord } from "../alarms/words";
import { el, find, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { cameraBadge, disagreesBadge, slowedBadge } from "../shared/states";
import { formatDuration } from "../shared/time";
import type { Camera, OpenAlarm, Zone } from "../shared/types";
import { pageUrl } from "./links";
import { Rows, update } from "./rows";
import { isSelected, type Scene, type Thing, zoneStatus } from "./scene";
import { countText, densityText, isBreach, stateText, zonesByUrgency } from "./words";
import { unverifiedMark, zoneCount } from "./zone-labels";

const inner = (row: HTMLElement) => row.firstElementChild as HTMLElement;

export class Panel {
  private readonly alarms: Rows<OpenAlarm>;
  private readonly zones: Rows<Zone>;
  private readonly faults: Rows<Camera>;
  private readonly parts = new Map<string, HTMLElement>();

  constructor(
    root: HTMLElement,
    private readonly scene: Scene,
    select: (thing: Thing) => void,
  ) {
    for (const part of root.querySelectorAll<HTMLElement>("[data-part]"))
      this.parts.set(part.dataset.part as string, part);
    const chooser = (kind: Thing["kind"]) => (item: Zone | Camera) => {
      const button = el("button");
      button.onclick = () => select({ kind, key: item.slug });
      return el("li", {}, button);
    };
    const slug = (item: Zone | Camera) => item.slug;
    this.alarms = new Rows(
      this.part("alarm-list"),
      (alarm) => alarm.key,
      () => el("li", {}, el("a")),
      (row, alarm) => this.alarm(inner(row), alarm),
    );
    this.zones = new Rows<Zone>(this.part("zone-list"), slug, chooser("zone"), (row, zone) =>
      this.zone(inner(row), zone),
    );
    this.faults = new Rows<Camera>(this.part("fault-list"), slug, chooser("camera"), (row, camera) =>
      this.fault(inner(row), camera),
    );
  }

  refresh(): void {
    const { plan, snapshot } = this.scene;
    const complete = snapshot?.complete ?? false;
    const bound = snapshot ? gettext("At least: part of the floor is out of sight") : gettext("Unknown");
    this.figure(
      "people",
      complete ? "" : "unknown",
      countText(snapshot?.people.length ?? null, complete),
      complete ? gettext("The whole floor is in sight") : bound,
    );

    const states = plan.zones.map((zone) => zoneStatus(this.scene, zone.slug).state);
    const breached = states.filter(isBreach).length;
    const known = snapshot !== null && !states.includes("unknown");
    this.figure("breaches", breached ? "over" : known ? "ok" : "unknown", countText(breached, known));

    const alarms = snapshot?.alarms;
    this.figure("alarms", alarms ? (alarms.length ? "over" : "ok") : "unknown", String(alarms?.length ?? "?"));
    this.part("alarm-section").hidden = !alarms?.length;
    this.alarms.show(alarms ?? []);

    const health = snapshot?.cameras;
    const working = plan.cameras.filter(({ slug }) => health?.[slug]?.status === "ok").length;
    const tone = !health || !plan.cameras.length ? "unknown" : working < plan.cameras.length ? "over" : "ok";
    const slowed = plan.cameras.some(({ slug }) => health?.[slug]?.slowed);
    this.figure("cameras", slowed && tone === "ok" ? "near" : tone, `${health ? working : "?"}/${plan.cameras.length}`);
    this.part("overload").hidden = !slowed;
    this.faults.show(
      plan.cameras.filter(({ slug }) => {
        const camera = health?.[slug];
        return camera && (camera.status !== "ok" || camera.disagrees || camera.slowed);
      }),
    );

    this.zones.show(zonesByUrgency(this.scene));
    this.part("no-zones").hidden = plan.zones.length > 0;
    this.part("no-cameras").hidden = plan.cameras.length > 0;
  }

  private part(name: string): HTMLElement {
    return this.parts.get(name) as HTMLElement;
  }

  private figure(name: string, tone: string, value: string, note = ""): void {
    const tile = this.part(name);
    update(find("dd", HTMLElement, tile), [tone, value, note], () => {
      tile.className = tone;
      return [el("strong", {}, value), note ? el("small", {}, note) : icon(tone)];
    });
  }

  private alarm(link: HTMLElement, alarm: OpenAlarm): void {
    const age = formatDuration((this.scene.snapshot?.time ?? alarm.opened) - alarm.opened);
    const progress = alarm.acknowledged ? gettext("Acknowledged") : alarm.escalated ? gettext("Escalated") : "";
    update(link, [alarm.id, alarm.name, age, progress], () => {
      link.className = `map-row ${alarm.acknowledged ? "near" : "over"}`;
      if (pageUrl("alarms")) link.setAttribute("href", alarmUrl(alarm)); // a wall display must stay on the map
      const facts = [progress, alarmOrigin(alarm)].filter(Boolean).join(" · ");
      return [
        icon(alarm.acknowledged ? "check" : "bell"),
        el("span", { class: "map-name" }, alarm.name),
        el("span", { class: "map-facts" }, el("span", { class: "map-state" }, kindWord(alarm.kind)), facts),
        el("span", { class: "map-age" }, age),
      ];
    });
  }

  private zone(button: HTMLElement, { slug, name }: Zone): void {
    const status = zoneStatus(this.scene, slug);
    const selected = isSelected(this.scene, "zone", slug);
    update(button, [name, selected, { ...status, last_seen: null }], () => {
      const { count, limit, state } = status;
      button.className = `map-row ${state}`;
      button.ariaExpanded = String(selected);
      button.style.setProperty("--full", String(count && limit !== null ? Math.min(1, count / limit) : 0));
      return [
        icon(state),
        el("span", { class: "map-name" }, name, status.operation_name && el("small", {}, status.operation_name)),
        el(
          "span",
          { class: "map-facts" },
          el("span", { class: "map-state" }, stateText(status)),
          el("span", {}, densityText(status)),
          unverifiedMark(status),
        ),
        zoneCount(status),
      ];
    });
  }

  private fault(button: HTMLElement, { slug, name }: Camera): void {
    const { status, disagrees } = this.scene.snapshot?.cameras?.[slug] ?? { status: "offline" };
    update(button, [name, status, disagrees], () => {
      button.className = "map-row unknown";
      return [
        icon("camera"),
        el("span", { class: "map-name" }, name),
        status !== "ok" ? cameraBadge(status) : disagrees ? disagreesBadge() : slowedBadge(),
      ];
    });
  }
}
