/** The review canvas. */

import { control, part } from "../review/controls";
import { Desk } from "../review/desk";
import { Easel } from "../review/easel";
import { editByKey } from "../review/keys";
import { find, readJson } from "../shared/dom";
import { ZOOM_KEYS } from "../shared/viewport";

const setup = readJson<{ item: number | null; queue: string; samples: string }>("review-setup");
const easel = new Easel(find("#review-canvas", HTMLCanvasElement));
const desk = new Desk(easel, setup);

function toggle(name: keyof Easel["showing"], button: string): void {
  easel.showing[name] = !easel.showing[name];
  control(button).ariaPressed = String(easel.showing[name]);
  easel.view.redraw();
}

const ACTIONS: Record<string, () => unknown> = {
  submit: () => desk.submit(),
  skip: () => desk.skip(),
  discard: () => desk.discard(),
  previous: () => desk.goBack(),
  unskip: () => desk.takeBackSkips(),
  undo: () => desk.open?.work.undo(),
  redo: () => desk.open?.work.redo(),
  finish: () => desk.open?.work.finish(),
  reject: () => desk.open?.work.change({ negative: !desk.open.work.shape?.negative }),
  remove: () => desk.open?.work.remove(),
  select: () => desk.open?.work.take("select"),
  boxes: () => desk.open?.work.take("boxes"),
  polygons: () => desk.open?.work.take("polygons"),
  "zoom-in": () => easel.view.zoomBy(ZOOM_KEYS["+"]),
  "zoom-out": () => easel.view.zoomBy(ZOOM_KEYS["-"]),
  fit: () => easel.view.fit(),
  visible: () => toggle("shapes", "visible"),
  overlay: () => toggle("overlay", "overlay"),
  brighter: () => toggle("brighter", "brighter"),
};
for (const [name, act] of Object.entries(ACTIONS)) control(name).addEventListener("click", act);

part("new-class").addEventListener("submit", (event) => {
  event.preventDefault();
  const name = find("input", HTMLInputElement, part("new-class"));
  void desk.addClass(name.value);
  name.value = "";
  easel.canvas.focus({ preventScroll: true });
});

// After a click the keys belong to the canvas again; otherwise Enter would press that button once more.
part("page").addEventListener("click", (event) => {
  const pressed = event.detail > 0 && (event.target as Element).closest("button[type=button]");
  if (pressed) easel.canvas.focus({ preventScroll: true });
});

/** Says whether the key meant anything. */
function byKey(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  const key = event.key.toLowerCase();
  const { work, frames } = desk.open ?? {};
  if (desk.busy) return false;
  const command = event.ctrlKey || event.metaKey;
  const onCanvas = target === easel.canvas || target === document.body || target.tagName === "MAIN";
  if (key === "enter" && (command || onCanvas || target.matches("#review-choices input"))) {
    // A key that is held down must not pass pictures unseen.
    if (!event.repeat) void (work?.sketch.length ? work.finish() : desk.submit());
    return true;
  }
  if (key === "escape" && !onCanvas && part("page").contains(target)) {
    easel.canvas.focus();
    return true;
  }
  if (target.matches("input, select, textarea") || event.altKey) return false;
  if (command) {
    if (key === "y" || (key === "z" && event.shiftKey)) work?.redo();
    else if (key === "z") work?.undo();
    return key === "y" || key === "z";
  }
  const button = [...document.querySelectorAll<HTMLElement>("#review-page [aria-keyshortcuts]")].find(
    (each) => each.ariaKeyShortcuts?.toLowerCase() === key && each.checkVisibility(),
  );
  if (button && key !== "enter") {
    if (!event.repeat || ZOOM_KEYS[key]) button.click();
    return true;
  }
  if (key === "," || key === ".") frames?.step(key === "," ? -1 : 1);
  else if (!work || (key === " " && !onCanvas)) return false;
  return key === "," || key === "." || Boolean(work && editByKey(event, work, easel));
}

// While capturing, so that a key which edits does not also pan the view.
document.addEventListener(
  "keydown",
  (event) => {
    if (!event.isComposing && !document.querySelector("dialog[open], .menu[open]") && byKey(event))
      event.preventDefault();
  },
  { capture: true },
);
for (const sign of ["keydown", "pointerdown", "pointermove"]) document.addEventListener(sign, () => desk.stillHere());
addEventListener("pagehide", () => desk.leave());
addEventListener("pageshow", (event) => event.persisted && location.reload());

void desk.take(setup.item);
