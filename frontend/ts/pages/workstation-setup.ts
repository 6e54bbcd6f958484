import { update } from "../map/rows";
import { el, find } from "../shared/dom";
import { clamp } from "../shared/geometry";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { typed } from "../shared/numbers";
import type { Region } from "../workstations/facts";
import { watchStatuses } from "../workstations/statuses";
import { followPresent, framed, type Present, StationView } from "../workstations/view";

/** A shorter drag is a slip, or a tap. */
const SMALLEST = 0.05;

const form = find("#set-up", HTMLFormElement);
const frame = find("#view", HTMLElement);
const camera = find("[name=camera]", HTMLSelectElement, form);
const edges = ["left", "top", "right", "bottom"].map((name) => find(`[name=${name}]`, HTMLInputElement, form));
const view = new StationView(frame);

const region = () => edges.map((edge) => (typed(edge.value) || 0) / 100) as Region;

function setRegion(shares: Region): void {
  edges.forEach((edge, side) => {
    edge.value = String(Math.round(1000 * shares[side]) / 10);
  });
  framed(view.region, shares);
}

function placeOf(event: PointerEvent): number[] {
  const { left, top, width, height } = frame.getBoundingClientRect();
  const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
  return shares.map((share) => clamp(share, 0, 1));
}

frame.onpointerdown = (pressed) => {
  const [before, [x, y]] = [region(), placeOf(pressed)];
  frame.setPointerCapture(pressed.pointerId);
  frame.onpointermove = (moved) => {
    const [u, v] = placeOf(moved);
    const drawn: Region = [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
    setRegion(Math.min(Math.abs(u - x), Math.abs(v - y)) < SMALLEST ? before : drawn);
  };
};
frame.onlostpointercapture = () => {
  frame.onpointermove = null;
};

function verdict({ problem, view, advice }: Present): HTMLElement {
  if (problem) return notice("warning", problem);
  if (view) return notice(view === "good" ? "success" : view === "nobody" ? "info" : "warning", advice);
  return el(
    "p",
    { class: "muted" },
    gettext("Have someone work at the bench. Where only gestures are taught, joints are not needed."),
  );
}

find("#whole", HTMLElement).onclick = () => setRegion([0, 0, 1, 1]);
form.oninput = () => framed(view.region, region());
camera.onchange = () => view.watch(camera.value);
view.watch(camera.value);
framed(view.region, region());
watchStatuses();

const advice = document.querySelector("#advice");
if (advice) {
  void followPresent((present) => {
    view.show(camera.value === frame.dataset.saved ? present : { joints: [], gestures: [] });
    update(advice, [present.problem, present.view], () => [verdict(present)]);
  });
}
