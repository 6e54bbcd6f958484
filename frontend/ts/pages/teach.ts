import { el, readJson } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { offerExamples } from "../teaching/examples";
import type { Mark } from "../teaching/marks";
import { tinted } from "../workstations/facts";
import { watchStatuses } from "../workstations/statuses";
import { drawTimeline, type Period, secondsText, whenResized } from "../workstations/timeline";

interface Comparison extends Period {
  name: string;
  truth: Mark[];
  predicted: Mark[];
}

function compare(list: Element, comparison: Comparison): void {
  const lane = (title: string, marks: Mark[]) => ({
    title,
    stretches: marks.filter(({ action }) => action !== "idle").map((mark) => ({ ...mark, name: mark.action })),
  });
  const lanes = [lane(gettext("Marked"), comparison.truth), lane(gettext("Predicted"), comparison.predicted)];
  const root = el("div");
  list.append(el("div", {}, el("p", { class: "small" }, comparison.name), root));
  whenResized(root, () => drawTimeline(root, comparison, lanes, secondsText));
}

function tintClasses(): void {
  for (const element of document.querySelectorAll<HTMLElement>("[data-class]")) {
    tinted(element, element.dataset.class ?? "");
  }
}

const [examples, comparisons] = ["#examples", "#comparisons"].map((id) => document.querySelector<HTMLElement>(id));
if (examples) offerExamples(examples);
tintClasses();
document.addEventListener("htmx:afterSwap", tintClasses);
if (comparisons) for (const each of readJson<Comparison[]>("comparison-list")) compare(comparisons, each);
watchStatuses();
