/** The bars round the canvas: what they show of the work, and the notice above the panel. */

import { el, fill, find, icon } from "../shared/dom";
import { gettext, ngettext } from "../shared/i18n";
import type { Saving } from "./drafts";
import type { Frames } from "./frames";
import type { Turn } from "./types";
import type { Work } from "./work";

export const part = (name: string): HTMLElement => find(`#review-${name}`, HTMLElement);
export const control = (name: string): HTMLButtonElement => find(`#review-${name}`, HTMLButtonElement);

export function notify(tone: "info" | "warning" | "error", text: string, ...actions: [string, () => void][]): void {
  const buttons = actions.map(([label, act]) => {
    const button = el("button", { type: "button", class: "small" }, label);
    button.addEventListener("click", act);
    return button;
  });
  const body = el("div", {}, el("p", {}, text), buttons.length > 0 && el("div", { class: "actions" }, ...buttons));
  fill(part("notice"), el("div", { class: `notice ${tone}` }, icon(tone), body));
  if (tone !== "info") part("notice").scrollIntoView({ block: "nearest" });
}

export const dismiss = (): void => fill(part("notice"));

export function showSaving(state: Saving): void {
  const words = {
    idle: "",
    saving: gettext("Saving…"),
    saved: gettext("Draft saved"),
    offline: gettext("Draft not saved yet"),
  };
  Object.assign(part("saving"), { textContent: words[state], className: state === "offline" ? "toned over" : "muted" });
}

export function showTurn({ item, waiting, skipped }: Turn, done: number): void {
  part("count").textContent = gettext("%(done)s done · %(waiting)s waiting", { done, waiting });
  part("loading").hidden = true;
  part("bench").hidden = part("actions").hidden = !item;
  part("end").hidden = Boolean(item);
  if (item) {
    part("title").textContent = item.title;
    control("discard").hidden = item.essential || item.reason === "reopened";
    control("overlay").hidden = !item.overlay;
    control("overlay").ariaLabel = item.overlay?.[1] || gettext("Heat map");
    control("overlay").title = `${control("overlay").ariaLabel} (M)`;
    for (const tool of ["boxes", "polygons"] as const) control(tool).hidden = !item.tools.includes(tool);
    for (const row of document.querySelectorAll<HTMLElement>("[data-needs]")) {
      row.hidden = !item.tools.some((tool) => row.dataset.needs?.includes(tool));
    }
    return;
  }
  const rest = waiting - skipped;
  part("end-text").textContent = rest
    ? ngettext(
        "%(count)s more is with another reviewer, or is answered on its own page.",
        "%(count)s more are with other reviewers, or are answered on their own pages.",
        rest,
      )
    : gettext("New pictures will appear in the queue when the twin is in doubt.");
  control("unskip").hidden = !skipped;
  control("unskip").textContent = gettext("Review the %(count)s that you skipped", { count: skipped });
}

export function showWork(work: Work, frames: Frames, ready: boolean): void {
  for (const tool of ["select", "boxes", "polygons"]) control(tool).ariaPressed = String(tool === work.tool);
  control("undo").disabled = work.locked || !work.past.length;
  control("redo").disabled = work.locked || !work.future.length;
  control("submit").disabled = work.locked || !ready;
  control("discard").disabled = work.locked;
  control("finish").hidden = work.tool !== "polygons" || work.sketch.length < 3;
  part("chosen").hidden = !work.shape || work.locked;
  control("reject").hidden = !work.has("negatives");
  control("reject").ariaPressed = String(Boolean(work.shape?.negative));
  part("reject-word").textContent = work.item.negative_words[1];
  part("hint").textContent = hint(work, frames);
  part("stage").classList.toggle("review-away", frames.away);
}

function hint(work: Work, frames: Frames): string {
  if (frames.away) return gettext("This is a neighbouring frame. The boxes belong to the frame under review.");
  if (work.locked || !(work.has("boxes") || work.has("polygons"))) return "";
  if (work.tool === "polygons") {
    return work.sketch.length > 2
      ? gettext("Click the first corner, or press Enter, to close the outline.")
      : gettext("Click round the thing, a corner at a time.");
  }
  if (work.shape?.polygon) return gettext("Drag a corner to move it, or the middle of a side to add one.");
  if (work.shape) return gettext("Drag the box to move it, or its handles to resize it.");
  if (work.tool === "boxes")
    return gettext("Drag to draw a box, or click one to select it. Shift-drag moves the view.");
  return gettext("Click a shape to select it. Drag to move the view.");
}
