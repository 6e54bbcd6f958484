/** The alarm line on every page. It is always there, so that an alarm moves nothing under the pointer. */

import { offerAcknowledging } from "../alarms/acknowledging";
import { Siren } from "../alarms/siren";
import { alarmMeasure, alarmOrigin, alarmTitle, alarmUrl } from "../alarms/words";
import { badge, type Child, el, fill, find, icon } from "../shared/dom";
import { gettext, ngettext } from "../shared/i18n";
import { subscribe } from "../shared/live";
import { formatMoment } from "../shared/time";
import type { OpenAlarm } from "../shared/types";

const banner = find("#alarm-banner", HTMLElement);
const part = (name: string) => find(`[data-part=${name}]`, HTMLElement, banner);
const pageTitle = document.title;
const siren = new Siren(showSound);
const shownAs = new Map<string, string>();
let alarms: OpenAlarm[] = [];
let lostSince: number | null = null;

/** Fills a part only when what it says has changed, which spares focus, screen readers and the processor. */
function show(name: string, gist: unknown, children: () => Child[]): void {
  const text = JSON.stringify(gist ?? null);
  if (shownAs.get(name) !== text) fill(part(name), ...children());
  shownAs.set(name, text);
}

function link(href: string, ...children: Child[]): HTMLElement {
  return "links" in banner.dataset ? el("a", { href }, ...children) : el("span", {}, ...children);
}

function showSound(): void {
  const { state, sounding } = siren;
  const text = {
    on: gettext("Sound is on"),
    off: gettext("Sound is off"),
    blocked: gettext("Sound is blocked: click to allow it"),
  }[state];
  show("sound", state, () => [icon(state === "on" ? "volume" : "volume-off"), text]);
  part("sound").classList.toggle("alarm-banner-hint", state !== "on");
  part("sound").hidden = false;
  part("silence").hidden = !sounding;
}

function heading(first: OpenAlarm | undefined): Child[] {
  if (lostSince !== null) return [icon("offline"), gettext("Alarms are not being received")];
  if (!first) return [icon("bell"), gettext("No open alarms")];
  return [
    icon("warning"),
    link(alarmUrl(first), alarmTitle(first)),
    alarmOrigin(first) && badge("unknown", first.simulated ? "flask" : "film", alarmOrigin(first)),
    first.acknowledged && badge("ok", "check", gettext("Acknowledged")),
    first.escalated && !first.acknowledged && badge("over", "up", gettext("Escalated")),
  ];
}

function detail(first: OpenAlarm | undefined): string {
  if (lostSince !== null) return gettext("No word from the server since %(time)s.", { time: formatMoment(lostSince) });
  return first ? alarmMeasure(first) : "";
}

function render(): void {
  const [first, ...others] = alarms;
  const waiting = alarms.filter((alarm) => !alarm.acknowledged).length;
  banner.dataset.state = lostSince !== null ? "lost" : waiting ? "alarm" : first ? "acknowledged" : "quiet";
  show("title", [lostSince, first && [first.id, alarmTitle(first), first.acknowledged, first.escalated]], () =>
    heading(first),
  );
  show("detail", detail(first), () => [detail(first)]);
  show("more", others.length, () => [
    first &&
      others.length > 0 &&
      link(
        `${alarmUrl({ ...first, id: null })}?state=open`,
        ngettext("%(count)s more alarm", "%(count)s more alarms", others.length),
      ),
  ]);
  const id = "mayAcknowledge" in banner.dataset && first && !first.acknowledged ? first.id : null;
  part("acknowledge").hidden = id === null;
  part("acknowledge").dataset.acknowledge = String(id ?? "");
  const title = waiting ? `(${waiting}) ⚠ ${pageTitle}` : pageTitle;
  if (document.title !== title) document.title = title;
  showSound();
}

// An alarm can open between the making of the page and its first snapshot.
let gist = "[]";
subscribe({
  snapshot(snapshot) {
    alarms = snapshot.alarms ?? alarms;
    lostSince = snapshot.alarms ? null : (lostSince ?? snapshot.time);
    siren.follow(alarms);
    render();
    const before = gist;
    gist = JSON.stringify(alarms.map((alarm) => [alarm.id, alarm.acknowledged, alarm.escalated]));
    if (before !== gist) document.body.dispatchEvent(new Event("alarms-changed"));
  },
  lost(since) {
    lostSince = since;
    render();
  },
});

part("sound").addEventListener("click", () => siren.toggle());
part("silence").addEventListener("click", () => siren.silence());
showSound();

const dialog = document.querySelector<HTMLDialogElement>("#acknowledge-dialog");
if (dialog) {
  offerAcknowledging(dialog, (id) =>
    alarms
      .filter((alarm) => String(alarm.id) === id)
      .map(alarmTitle)
      .join(),
  );
}
