import { find, readJson } from "../shared/dom";
import { showSteps } from "../workstations/steps";
import { drawRecorded, type Recorded, whenResized } from "../workstations/timeline";

showSteps(find("#steps", HTMLElement), readJson("cycle-steps"));
const root = document.querySelector<HTMLElement>("#timeline");
if (root) whenResized(root, () => drawRecorded(root, readJson<Recorded>("cycle-timeline"), []));
