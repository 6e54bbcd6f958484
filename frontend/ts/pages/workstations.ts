import { update } from "../map/rows";
import { api, errorText } from "../shared/api";
import { fill, find } from "../shared/dom";
import { notice } from "../shared/notices";
import { facts, stationApi } from "../workstations/facts";
import { watchStatuses } from "../workstations/statuses";
import { showSteps } from "../workstations/steps";
import { drawRecorded, type Recorded } from "../workstations/timeline";
import { followPresent, StationView } from "../workstations/view";

/** The timeline is fetched again when it has moved on by this share of its length. */
const MOVED_ON = 1 / 120;

function showLive(frame: HTMLElement): void {
  const view = new StationView(frame);
  const steps = document.querySelector("#steps");
  view.watch(frame.dataset.camera ?? "");
  void followPresent((present) => {
    // Gestures need no joints, and an empty bench is no fault of the view.
    const matters = present.view !== "good" && present.view !== "nobody" && !facts.taught.gestures;
    const warning = present.problem || (matters ? present.advice : "");
    view.show(present);
    update(find("#advice", HTMLElement), warning, () => [warning && notice("warning", warning)]);
    update(find("#part", HTMLElement), present.part, () => [present.part]);
    if (steps) showSteps(steps, present.steps);
  });
}

function showTimeline(root: HTMLElement): void {
  const buttons = document.querySelectorAll<HTMLElement>("#windows button");
  let [seconds, timer] = [60, 0];
  async function refresh(): Promise<void> {
    try {
      if (!document.hidden) {
        const call = { signal: AbortSignal.timeout(10_000) };
        const recorded = await api<Recorded>(stationApi(`timeline/?seconds=${seconds}`), call);
        drawRecorded(root, recorded, Object.keys(facts.taught));
      }
    } catch (error) {
      fill(root, notice("warning", errorText(error)));
    }
    clearTimeout(timer);
    timer = window.setTimeout(refresh, 1000 * Math.max(1, seconds * MOVED_ON));
  }
  for (const button of buttons) {
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      seconds = Number(button.dataset.seconds);
      void refresh();
    };
  }
  void refresh();
}

watchStatuses();
const [frame, timeline] = ["#view", "#timeline"].map((selector) => document.querySelector<HTMLElement>(selector));
if (frame) showLive(frame);
if (timeline) showTimeline(timeline);
