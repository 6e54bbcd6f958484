/** The keys that edit. Those that only press a button are on the button, as `aria-keyshortcuts`. */

import type { Point } from "../shared/types";
import { ARROWS } from "../shared/viewport";
import type { Easel } from "./easel";
import { corners, moved, pulled, topCentre, within } from "./shapes";
import type { Work } from "./work";

const cycle = (at: number | null, by: number, count: number): number =>
  at === null ? (by > 0 ? 0 : count - 1) : (at + by + count) % count;

/** Says whether the key meant anything. */
export function editByKey(event: KeyboardEvent, work: Work, easel: Easel): boolean {
  const { shape, answer } = work;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const by = event.shiftKey ? -1 : 1;
  if (ARROWS[key]) return nudge(event, work, easel);
  if (/^[1-9]$/.test(key)) choose(work, easel, Number(key) - 1);
  else if (key === "n" && answer.shapes.length) pick(work, easel, cycle(work.selected, by, answer.shapes.length));
  else if (key === "c" && shape && work.boxClasses.length) relabel(work, by);
  else if (key === "e" && shape) work.select(work.selected, cycle(work.corner, by, corners(shape).length));
  else if (key === "i") work.addCorner();
  else if (key === "z") easel.closeUp(shape);
  else if (key === " " && work.tool !== "select") work.place(cursorOf(work, easel));
  else if (key === "Delete" || key === "Backspace") erase(work);
  else if (key === "Escape") stop(work);
  else return false;
  return true;
}

function pick(work: Work, easel: Easel, index: number): void {
  if (!work.answer.shapes[index]) return;
  work.finish();
  work.select(index);
  easel.reveal(topCentre(work.answer.shapes[index]));
}

/** A digit is the picture's class, or else a shape's class, or, where there is only one, a box's number. */
function choose(work: Work, easel: Easel, index: number): void {
  const chosen = (work.has("label") ? work.classes : work.boxClasses)[index];
  if (!work.has("label") && work.boxClasses.length < 2) pick(work, easel, index);
  else if (chosen && work.has("label")) work.labelPicture(chosen);
  else if (chosen) work.labelShape(chosen.name);
}

function relabel(work: Work, by: number): void {
  const names = work.boxClasses.map((each) => each.name);
  work.labelShape(names[cycle(names.indexOf(work.shape?.label ?? ""), by, names.length)] ?? names[0]);
}

function erase(work: Work): void {
  if (work.sketch.length) work.commit({}, null, work.sketch.slice(0, -1));
  else if (!work.removeCorner()) work.remove();
}

function stop(work: Work): void {
  if (work.sketch.length) work.commit({}, null, []);
  else if (work.corner !== null) work.select(work.selected);
  else if (work.shape) work.select(null);
  else work.take("select");
}

const cursorOf = (work: Work, easel: Easel): Point => work.cursor ?? within(easel.view.centre, work.size);

/** Moves the chosen corner, the selected shape or the cursor. With none of those, the view pans by itself. */
function nudge(event: KeyboardEvent, work: Work, easel: Easel): boolean {
  const { shape, corner, size } = work;
  const step = ((shape ? 2 : 4) * (event.shiftKey ? 10 : 1)) / easel.view.scale;
  const shifted = ([x, y]: Point): Point => [x + ARROWS[event.key][0] * step, y + ARROWS[event.key][1] * step];
  if (shape) {
    const changed =
      corner === null
        ? moved(shape, shifted([0, 0]), size)
        : pulled(shape, corner, shifted(corners(shape)[corner]), size);
    work.change(changed, work.selected, event.repeat);
  } else if (work.tool === "select") {
    return false;
  } else {
    work.cursor = within(shifted(cursorOf(work, easel)), size);
    easel.reveal(work.cursor);
    easel.view.redraw();
  }
  return true;
}
