/** A workstation's picture, with its region, the skeleton and the gestures' boxes over it. */

import { api, errorText } from "../shared/api";
import { el, fill } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { CameraPicture } from "../shared/pictures";
import { facts, type Region, stationApi, tinted } from "./facts";
import type { StepRecord } from "./steps";

export interface Present {
  problem: string;
  view: "good" | "nobody" | "far" | "steep" | "unclear" | null;
  advice: string;
  joints: [number, number, number][];
  gestures: { name: string; xyxy: Region; score: number }[];
  part: string;
  steps: StepRecord[];
}

const SVG = "http://www.w3.org/2000/svg";
const BODY_JOINTS = 18;
const SEEN_FROM = 0.3;
const PICTURE_MS = 150;
const PRESENT_MS = 100;
const RETRY_MS = 1500;

export function framed(element: HTMLElement, [left, top, right, bottom]: Region): HTMLElement {
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return element;
}

export class StationView {
  readonly region = el("div", { class: "stations-region" });
  private readonly canvas = el("canvas", { width: 640, height: 480, role: "img" });
  private readonly skeleton = document.createElementNS(SVG, "svg");
  private readonly boxes = el("div", { class: "stations-boxes" });
  private readonly status = el("p");
  private picture: CameraPicture | null = null;

  constructor(root: HTMLElement) {
    this.canvas.ariaLabel = gettext("The workstation's picture, with the person's skeleton");
    this.skeleton.setAttribute("viewBox", "0 0 1 1");
    this.skeleton.setAttribute("preserveAspectRatio", "none");
    this.skeleton.ariaHidden = "true";
    for (const part of ["shade", "bones", "joints", "fingers"]) {
      this.skeleton.appendChild(document.createElementNS(SVG, "path")).classList.add(part);
    }
    fill(root, this.canvas, framed(this.region, facts.region), this.skeleton, this.boxes, this.status);
  }

  /** With no camera, it stops. */
  watch(camera: string): void {
    this.picture?.stop();
    this.canvas.getContext("2d")?.reset();
    fill(this.status, camera ? gettext("Loading…") : gettext("Choose a camera to see its picture."));
    this.picture = camera
      ? new CameraPicture(this.canvas, camera, (text) => fill(this.status, text), PICTURE_MS)
      : null;
    this.picture?.start();
  }

  show({ joints, gestures }: Pick<Present, "joints" | "gestures">): void {
    const seen = (joint: number) => (joints[joint]?.[2] ?? 0) >= SEEN_FROM;
    const line = ([from, to]: number[]) => `M${joints[from].slice(0, 2)}L${joints[to].slice(0, 2)}`;
    const bones = facts.bones.filter((bone) => bone.every(seen));
    const body = bones.filter((bone) => Math.max(...bone) < BODY_JOINTS);
    const dots = [...Array(BODY_JOINTS).keys()].filter(seen).map((joint) => [joint, joint]);
    [body, body, dots, bones.filter((bone) => !body.includes(bone))].forEach((lines, part) => {
      this.skeleton.children[part].setAttribute("d", lines.map(line).join(""));
    });
    fill(
      this.boxes,
      ...gestures.map(({ name, xyxy, score }) =>
        framed(tinted(el("div", {}, el("span", {}, `${name} ${Math.round(100 * score)}%`)), name), xyxy),
      ),
    );
  }
}

/** Asks for as long as the page is in sight. A failure comes as a `problem`, with nothing seen. */
export async function followPresent(show: (present: Present) => void): Promise<never> {
  const nothing = { view: null, advice: "", joints: [], gestures: [], part: "", steps: [] };
  while (true) {
    let present: Present | null = null;
    if (!document.hidden) {
      const asked = api<Present>(stationApi("present/"), { signal: AbortSignal.timeout(10_000) });
      present = await asked.catch((error) => ({ ...nothing, problem: errorText(error) }));
      show(present);
    }
    await new Promise((resume) => setTimeout(resume, present && !present.problem ? PRESENT_MS : RETRY_MS));
  }
}
