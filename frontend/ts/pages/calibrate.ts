import { Calibrator, type Still, type Stored } from "../cameras/calibrator";
import { gatherBoxes } from "../cameras/onlooker";
import { api, errorText, loadPlan, workshopApi } from "../shared/api";
import { el, fill, find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";

const save = find("#save", HTMLButtonElement);
const pictureState = find("#picture-state", HTMLElement);
const { camera = "", next = "" } = save.dataset;

/** Without a photo, the picture is taken from the camera. */
async function takeStill(calibrator: Calibrator, photo?: File): Promise<void> {
  const form = new FormData();
  if (photo) form.set("photo", photo);
  const call = { method: "POST", body: photo && form }; // the web server refuses a form with no field
  fill(pictureState, el("p", { class: "loading" }, gettext("Taking a picture…")));
  try {
    await calibrator.setStill(await api<Still>(workshopApi(`cameras/${camera}/stills/`), call));
    fill(pictureState);
  } catch (error) {
    fill(pictureState, notice("error", errorText(error)));
  }
}

function offerEstimate(calibrator: Calibrator, button: HTMLButtonElement): void {
  const state = find("#estimate-state", HTMLElement);
  button.disabled = false;
  button.onclick = async () => {
    const bar = el("progress", { max: 1, value: 0, "aria-label": gettext("Watching for people…") });
    fill(state, bar, el("p", { class: "help" }, gettext("Watching for people…")));
    button.disabled = true;
    try {
      const { size: image_size, still } = calibrator;
      const boxes = await gatherBoxes(camera, image_size, (share) => bar.setAttribute("value", String(share)));
      const body = { boxes, image_size, still: still?.version };
      await api(workshopApi(`cameras/${camera}/calibration/estimate/`), { body });
      location.assign(next);
    } catch (error) {
      fill(state, notice("error", errorText(error)));
      button.disabled = false;
    }
  };
}

function bindKeys({ pairs }: Calibrator): void {
  document.addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLInputElement) return;
    const key = event.key.toLowerCase();
    const command = event.ctrlKey || event.metaKey;
    if (command && (key === "y" || (key === "z" && event.shiftKey))) pairs.redo();
    else if (command && key === "z") pairs.undo();
    else if ((key === "delete" || key === "backspace") && pairs.selected !== null) pairs.remove(pairs.selected);
    else if (key === "escape" && pairs.awaited) pairs.remove(pairs.all.length - 1);
    else return;
    event.preventDefault();
  });
}

function bindButtons(calibrator: Calibrator): void {
  const { pairs } = calibrator;
  const photo = find("#photo", HTMLInputElement);
  find("#undo", HTMLButtonElement).onclick = () => pairs.undo();
  find("#redo", HTMLButtonElement).onclick = () => pairs.redo();
  find("#clear", HTMLButtonElement).onclick = () => pairs.clear();
  find("#retake", HTMLButtonElement).onclick = () => takeStill(calibrator);
  find("#choose-photo", HTMLButtonElement).onclick = () => photo.click();
  photo.onchange = () => photo.files?.length && takeStill(calibrator, photo.files[0]);
  for (const { view } of [calibrator.picturePane, calibrator.planPane]) {
    for (const button of view.canvas.parentElement?.querySelectorAll<HTMLElement>("[data-zoom]") ?? []) {
      const factor = Number(button.dataset.zoom);
      button.onclick = () => (factor ? view.zoomBy(factor) : view.fit());
    }
  }
  save.onclick = async () => {
    if (!calibrator.heightSettled()) return;
    save.classList.add("busy");
    try {
      await calibrator.save();
      location.assign(next);
    } catch (error) {
      save.classList.remove("busy");
      toast(errorText(error), "error");
    }
  };
}

try {
  const [{ plan }, stored] = await Promise.all([
    loadPlan(),
    api<Stored>(workshopApi(`cameras/${camera}/calibration/`)),
  ]);
  const calibrator = new Calibrator(camera, plan, stored);
  bindKeys(calibrator);
  bindButtons(calibrator);
  addEventListener(
    "beforeunload",
    (event) => calibrator.dirty && calibrator.pairs.all.length && event.preventDefault(),
  );
  // The old picture stands in until a new one comes, and stays if the camera is away.
  if (stored.reference) await calibrator.setStill(stored.reference);
  await takeStill(calibrator);
  const estimate = document.querySelector<HTMLButtonElement>("#estimate");
  if (estimate) offerEstimate(calibrator, estimate);
} catch (error) {
  fill(pictureState, notice("error", errorText(error)));
}
