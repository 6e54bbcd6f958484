import { watchHealth } from "../cameras/health";
import { SourceForm } from "../cameras/source-form";
import { fill, find } from "../shared/dom";
import { CameraPicture } from "../shared/pictures";

const form = document.querySelector<HTMLFormElement>("#camera-form");
if (form) new SourceForm(form);

const live = document.querySelector<HTMLCanvasElement>("#live-picture");
if (live) {
  const status = find("#live-status", HTMLElement);
  const picture = new CameraPicture(live, live.dataset.camera ?? "", (problem) => fill(status, problem));
  picture.start();
  fill(find("#live-wrong", HTMLElement), picture.wrongButton());
}

void watchHealth();
