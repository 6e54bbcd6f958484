/** The words and buttons of the walk test, as the test stands. */

import { badge, el, fill, find, icon } from "../shared/dom";
import { gettext, ngettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { formatDateTime } from "../shared/time";
import type { Pose, Step } from "./walk-map";

export interface WalkState {
  verified: boolean;
  reason: string;
  reach_m: number;
  test: {
    signed: number | null;
    signed_by: string;
    note: string;
    outdated: string;
    walked_share: number;
    done: Pose[];
    concerns: string[];
    steps: Step[];
  } | null;
}

const POSES: Pose[] = ["walk", "crouch", "lie"];
const shown = new WeakMap<Element, string>();

/** Only on a change, so that a screen reader does not repeat it every second. */
function update(selector: string, ...children: (HTMLElement | string | false | null | undefined)[]): void {
  const box = find(selector, HTMLElement);
  const content = children.map((child) => (child instanceof HTMLElement ? child.outerHTML : child)).join();
  if (shown.get(box) !== content) fill(box, ...children);
  shown.set(box, content);
}

function liveWords(step: Step): [tone: string, symbol: string, text: string] {
  if (step.starts_in_s > 0) {
    const seconds = Math.ceil(step.starts_in_s);
    const text =
      step.pose === "lie"
        ? gettext("Lie down now: %(seconds)s", { seconds })
        : gettext("Crouch now: %(seconds)s", { seconds });
    return ["accent", "timer", text];
  }
  const words: Record<Step["state"], [string, string, string]> = {
    waiting: ["unknown", "search", gettext("No one is seen in the zone yet")],
    seen: ["ok", "ok", gettext("Seen")],
    lost: ["over", "eye-off", gettext("Lost")],
    outside: ["unknown", "walk", gettext("Outside the zone")],
    crowded: ["near", "people", gettext("Several people are counted: paused")],
  };
  return words[step.state];
}

export function showLive(step: Step | undefined, connected: boolean): void {
  find("#walk-live", HTMLElement).hidden = connected && !step;
  const away: [string, string, string] = ["unknown", "offline", gettext("No live data: nothing is being seen")];
  const [tone, symbol, text] = connected && step ? liveWords(step) : away;
  const holding = connected && step && step.pose !== "walk" && step.starts_in_s <= 0;
  find("#walk-live", HTMLElement).className = `cameras-live ${tone}`;
  update("#walk-state", icon(symbol), text);
  update("#walk-timer", holding && gettext("Stay down: %(seconds)s s", { seconds: Math.ceil(step.ends_in_s) }));
}

function outcomes(pose: Pose, steps: Step[], walked_share: number): HTMLElement[] {
  if (pose === "walk") {
    const losses = steps.flatMap((step) => step.losses).length;
    if (!steps.length) return [];
    const walked = badge(
      "accent",
      "walk",
      gettext("%(percent)s%% walked", { percent: Math.floor(100 * walked_share) }),
    );
    const lost = badge("over", "eye-off", ngettext("Lost %(count)s time", "Lost %(count)s times", losses));
    return losses ? [walked, lost] : [walked];
  }
  return steps
    .filter((step) => !step.running)
    .map(({ losses, lost_s, seen_s }) => {
      if (losses.length)
        return badge("over", "eye-off", gettext("Lost for %(seconds)s s", { seconds: Math.ceil(lost_s) }));
      if (!seen_s) return badge("unknown", "unknown", gettext("Not recorded"));
      return badge("ok", "ok", gettext("Seen for %(seconds)s s", { seconds: Math.round(seen_s) }));
    });
}

function hide(selector: string, hidden: boolean): void {
  for (const element of document.querySelectorAll<HTMLElement>(selector)) element.hidden = hidden;
}

export function showPanel({ verified, reason, test }: WalkState): void {
  const open = test && !test.signed ? test : null;
  const counted = verified || open ? test : null;
  const running = test?.steps.some((step) => step.running) ?? false;
  const next = POSES.find((pose) => !counted?.done.includes(pose));
  update(
    "#walk-badge",
    verified ? badge("ok", "shield", gettext("Verified")) : badge("near", "warning", gettext("Unverified")),
  );
  const signature =
    test?.signed &&
    gettext("Signed off by %(name)s, %(time)s.", { name: test.signed_by, time: formatDateTime(test.signed) });
  update(
    "#walk-standing",
    verified && signature ? notice("success", signature) : null,
    verified && test?.note ? el("p", { class: "cameras-note" }, test.note) : null,
    !verified && !open && notice("warning", reason),
    open?.outdated &&
      notice("error", gettext("This test is out of date; start again. %(reason)s", { reason: open.outdated })),
  );
  for (const pose of POSES) {
    const item = find(`#step-${pose}`, HTMLElement);
    const steps = counted?.steps.filter((step) => step.pose === pose) ?? [];
    const active = steps.some((step) => step.running);
    item.className = active || (pose === next && !running) ? "current" : counted?.done.includes(pose) ? "done" : "";
    update(`#step-${pose} [data-outcome]`, ...outcomes(pose, steps, counted?.walked_share ?? 0));
    const button = item.querySelector("button");
    if (button) button.disabled = running || Boolean(open?.outdated);
    button?.classList.toggle("primary", pose === next);
  }
  const ready = Boolean(open && !next && !running && !open.outdated);
  find("#step-sign", HTMLElement).className = ready ? "current" : verified && !open ? "done" : "";
  update("#walk-concerns", ...(running ? [] : (counted?.concerns ?? [])).map((concern) => notice("warning", concern)));
  hide("#sign-form", !ready);
  hide("#stop", !running);
  hide("#restart", !open);
  hide("#withdraw", !verified);
  const note = document.querySelector("textarea");
  if (note) note.required = Boolean(open?.concerns.length);
}
