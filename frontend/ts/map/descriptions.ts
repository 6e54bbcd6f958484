/** What the details card says about each kind of thing. */

import { kindWord } from "../alarms/words";
import { badge } from "../shared/dom";
import { area, inside } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { cameraBadge, slowedBadge, stateBadge, stationText } from "../shared/states";
import { formatDuration, formatMoment } from "../shared/time";
import type { Limits, Named } from "../shared/types";
import { peopleAt, type Scene, STATION_REACH_M, type Thing, zoneStatus } from "./scene";
import { countText, decimal, densityText } from "./words";

type Maybe<T> = T | null | undefined | false;

export interface Description {
  title: string;
  badges?: Maybe<HTMLElement>[];
  facts: Maybe<[string, string]>[];
  /** Something that the user should put right. */
  advice?: Maybe<string>;
  /** Each as the page's name, an icon and the words on the link. */
  links?: Maybe<[string, string, string]>[];
}

const named = <T extends Named>(things: T[], slug: string) => things.find((thing) => thing.slug === slug);
const metres = (length: number) => gettext("%(length)s m", { length: Number(length.toFixed(1)) });
const squareMetres = (size: number) => gettext("%(area)s m²", { area: Number(size.toFixed(1)) });

function otherLimits(limits: Limits): string {
  return [
    limits.no_entry && gettext("No entry"),
    limits.no_lone_working && gettext("No lone working"),
    limits.max_density && gettext("At most %(density)s people/m²", { density: limits.max_density }),
    limits.max_stay_s && gettext("Stay at most %(time)s", { time: formatDuration(limits.max_stay_s) }),
  ]
    .filter(Boolean)
    .join(" · ");
}

function zone(scene: Scene, slug: string): Maybe<Description> {
  const zone = named(scene.plan.zones, slug);
  if (!zone) return null;
  const status = zoneStatus(scene, slug);
  const operation = named(zone.operations, status.operation ?? "");
  const rules = otherLimits(operation ?? zone);
  const unverified = status.verified === false;
  const { covered, last_count, last_seen } = status;
  return {
    title: zone.name,
    badges: [stateBadge(status.state), unverified && badge("near", "walk", gettext("Unverified"))],
    facts: [
      [gettext("People"), countText(status.count, covered)],
      scene.snapshot && [gettext("Limit"), status.limit === null ? gettext("None") : String(status.limit)],
      [gettext("Density"), densityText(status) || "?"],
      [gettext("Area"), squareMetres(area(zone.polygon))],
      operation && [gettext("Operation"), operation.name],
      Boolean(rules) && [gettext("Other rules"), rules],
      Boolean(status.breaches?.length) && [gettext("Breach"), (status.breaches ?? []).map(kindWord).join(" · ")],
      !covered &&
        last_seen != null && [
          gettext("Last full count"),
          gettext("%(count)s at %(time)s", { count: last_count ?? "?", time: formatMoment(last_seen) }),
        ],
    ],
    advice:
      scene.snapshot && !covered
        ? gettext("Working cameras do not see all of this zone, so there may be more people in it.")
        : unverified && gettext("No walk test has confirmed that the cameras see people everywhere in this zone."),
    links: [
      ["zone_limits", "sliders", gettext("All limits")],
      unverified && ["walk_test", "walk", gettext("Walk test")],
      !covered && ["coverage", "eye", gettext("Coverage")],
    ],
  };
}

function camera(scene: Scene, slug: string): Maybe<Description> {
  const camera = named(scene.plan.cameras, slug);
  if (!camera) return null;
  const health = scene.snapshot?.cameras?.[slug];
  const view = scene.views[slug];
  const misplaced = health?.disagrees || health?.status === "moved" || (!view && camera.counts_people);
  return {
    title: camera.name,
    badges: [
      health ? cameraBadge(health.status) : stateBadge("unknown"),
      health?.slowed && slowedBadge(),
      camera.recording && badge("near", "film", gettext("Recording")),
    ],
    facts: [
      health?.fps !== undefined && [gettext("Frames a second"), health.fps.toFixed(1)],
      health?.dropped !== undefined && [gettext("Frames dropped"), String(health.dropped)],
      [gettext("Picture size"), camera.image_size.join(" × ")],
      view && [gettext("Height"), metres(view.position[2])],
    ],
    advice: health?.disagrees
      ? gettext("It places people differently from the other cameras.")
      : health?.slowed && gettext("The computer that watches it is overloaded, so it is checked less often."),
    links: [["camera", "camera", gettext("Camera's page")], misplaced && ["calibrate", "target", gettext("Calibrate")]],
  };
}

function machine(scene: Scene, slug: string): Maybe<Description> {
  const machine = named(scene.plan.machines, slug);
  const kinds = { machine: gettext("Machine"), bench: gettext("Bench"), rack: gettext("Rack") };
  return (
    machine && {
      title: machine.name,
      badges: [badge("unknown", "machine", kinds[machine.kind])],
      facts: [
        [gettext("Height"), metres(machine.height_m)],
        [gettext("Area"), squareMetres(area(machine.polygon))],
      ],
    }
  );
}

function station(scene: Scene, slug: string): Maybe<Description> {
  const station = named(scene.plan.workstations, slug);
  if (!station) return null;
  const live = scene.snapshot?.stations?.[slug];
  const present = countText(scene.snapshot && peopleAt(scene, station.position), scene.snapshot?.complete ?? false);
  return {
    title: station.name,
    badges: [
      station.kind === "work"
        ? badge("accent", "workstation", gettext("Workstation"))
        : badge("accent", "inspection", gettext("Inspection station")),
      live && badge(live.state, live.state, stationText(live)),
    ],
    facts: [
      station.kind === "inspection" && live?.text ? [gettext("Yield"), live.text] : null,
      live?.progress && [
        gettext("Progress"),
        gettext("Step %(step)s of %(steps)s", { step: live.progress[0], steps: live.progress[1] }),
      ],
      [gettext("People within %(distance)s", { distance: metres(STATION_REACH_M) }), present],
    ],
    links: [
      station.kind === "work"
        ? ["workstation", "workstation", gettext("Workstation's page")]
        : ["quality_board", "inspection", gettext("Quality board")],
    ],
  };
}

function line(scene: Scene, slug: string): Maybe<Description> {
  const line = named(scene.plan.lines, slug);
  const crossed = scene.snapshot?.lines?.[slug];
  return (
    line && {
      title: line.name,
      badges: [badge("accent", "line", gettext("Counting line"))],
      facts: [
        [gettext("With the arrow"), String(crossed?.forward ?? "?")],
        [gettext("Against the arrow"), String(crossed?.backward ?? "?")],
      ],
    }
  );
}

function person(scene: Scene, id: string): Description {
  const walker = scene.walkers.byId.get(Number(id));
  const title = gettext("Person %(number)s", { number: id });
  if (!walker) return { title, facts: [], advice: gettext("No longer seen.") };
  const zones = scene.plan.zones.filter(({ polygon }) => inside([walker.x, walker.y], polygon));
  return {
    title,
    badges: [
      walker.walking ? badge("accent", "walk", gettext("Walking")) : badge("accent", "person", gettext("Standing")),
    ],
    facts: [
      [gettext("Zone"), zones.map(({ name }) => name).join(" · ") || gettext("None")],
      [gettext("Speed"), gettext("%(speed)s m/s", { speed: decimal(walker.walking ? walker.speed_m_s : 0) })],
      [gettext("Position"), `${metres(walker.x)}, ${metres(walker.y)}`],
    ],
  };
}

function suppression(scene: Scene, id: string): Maybe<Description> {
  const found = scene.snapshot?.suppressions?.find((each) => String(each.id) === id);
  return (
    found && {
      title: gettext("Suppressed false detection"),
      badges: [
        found.paused ? badge("near", "pause", gettext("Paused")) : badge("accent", "eye-off", gettext("Not counted")),
      ],
      facts: [[gettext("Camera"), named(scene.plan.cameras, found.camera)?.name ?? found.camera]],
      advice: found.paused
        ? gettext("Whatever is detected there counts meanwhile.")
        : gettext("It was confirmed not to be a person. Someone who walks onto this spot is still counted."),
      links: [["suppressions", "eye-off", gettext("Suppressions")]],
    }
  );
}

/** Nothing, when the plan no longer has the thing. */
export function describe(scene: Scene, { kind, key }: Thing): Maybe<Description> {
  return { zone, camera, machine, station, line, person, suppression }[kind](scene, key);
}
