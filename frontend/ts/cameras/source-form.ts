/** The form that adds or changes a camera: its source, the upload of a video, and the connection test. */

import { api, errorText, workshopApi } from "../shared/api";
import { el, fill, find } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { toSend } from "../shared/numbers";
import type { Point } from "../shared/types";
import { uploadVideo } from "./upload";

interface Tested {
  problem: string | null;
  picture?: string;
  image_size?: Point;
  summary?: string;
  advice?: string[];
}

const [PEOPLE_FPS, STATION_FPS] = ["5", "10"];

export class SourceForm {
  private video: string | null = null;
  private uploading: AbortController | null = null;
  /** The newest test, for as long as the source stays as it was. */
  private tested: Promise<Tested> | null = null;
  private readonly camera: string | undefined;
  private readonly result = find("#test-result", HTMLElement);
  private readonly error = find("#form-error", HTMLElement);
  private readonly save = find("#save", HTMLButtonElement);
  private readonly anyway = find("#save-anyway", HTMLButtonElement);
  private touched: boolean;

  constructor(private readonly form: HTMLFormElement) {
    this.camera = form.dataset.camera;
    this.touched = !this.camera;
    find("#source", HTMLElement).oninput = () => this.sourceChanged();
    find("#purpose", HTMLElement).oninput = () => this.showPurpose();
    this.field("url").onchange = () => this.movePastedPassword();
    this.field("file").onchange = () => this.upload();
    find("#test", HTMLButtonElement).onclick = () =>
      form.querySelector("#source :invalid") ? form.reportValidity() : this.test();
    form.onsubmit = (event) => {
      event.preventDefault();
      void this.submit(event.submitter === this.anyway);
    };
    this.showKind();
    this.showPurpose();
  }

  private field(name: string): HTMLInputElement {
    return this.form.elements.namedItem(name) as HTMLInputElement;
  }

  private get kind(): string {
    return this.field("kind").value;
  }

  private get countsPeople(): boolean {
    return this.field("purpose").value === "people";
  }

  private showPurpose(): void {
    if (this.camera) return;
    this.save.textContent = this.countsPeople ? gettext("Add and calibrate") : gettext("Add");
    const [usual, other] = this.countsPeople ? [PEOPLE_FPS, STATION_FPS] : [STATION_FPS, PEOPLE_FPS];
    if (this.field("fps").value === other) this.field("fps").value = usual;
  }

  /** Where to go once it is saved. */
  private nextPage(slug: string): string {
    const { list = "", station } = this.form.dataset;
    if (this.camera) return list;
    if (this.countsPeople) return `${list}${slug}/calibrate/`;
    return station ? `${station}?camera=${slug}` : list;
  }

  private source() {
    const [url, user, password] = ["url", "user", "password"].map((name) => this.field(name).value);
    const parts = {
      network: { url, user, password },
      usb: { usb: toSend(this.field("usb").value) ?? "" },
      video: { video: this.video },
    };
    return { kind: this.kind, ...parts[this.kind as keyof typeof parts] };
  }

  private showKind(): void {
    for (const part of this.form.querySelectorAll<HTMLFieldSetElement>("fieldset[data-kinds]")) {
      part.hidden = part.disabled = !part.dataset.kinds?.split(" ").includes(this.kind);
    }
  }

  private sourceChanged(): void {
    this.touched = this.kind !== "simulated";
    this.tested = null;
    this.anyway.hidden = true;
    fill(this.result);
    fill(this.error);
    this.showKind();
  }

  /** So that it does not stay on the screen. The server reads whatever this leaves in the address. */
  private movePastedPassword(): void {
    const found = /^\s*(\w+:\/\/)([^:/?%]*):([^/?%]*)@([^@]*)$/.exec(this.field("url").value);
    if (!found) return;
    this.field("url").value = found[1] + found[4];
    this.field("user").value = found[2];
    this.field("password").value = found[3];
  }

  private async upload(): Promise<void> {
    const file = this.field("file").files?.[0];
    const box = find("#upload", HTMLElement);
    this.uploading?.abort();
    this.uploading = this.video = null;
    fill(box);
    if (!file) return;
    this.field("name").value ||= file.name.replace(/\.\w+$/, "").slice(0, 100);
    const uploading = new AbortController();
    const bar = el("progress", { max: 1, value: 0, "aria-label": gettext("Upload") });
    const words = el("p", { class: "help" });
    this.uploading = uploading;
    fill(box, bar, words);
    try {
      this.video = await uploadVideo(file, uploading.signal, (share) => {
        bar.value = share;
        words.textContent = gettext("Uploading: %(percent)s%%", { percent: Math.floor(100 * share) });
      });
      words.textContent = gettext("Uploaded.");
      fill(this.error);
      void this.test();
    } catch (error) {
      if (uploading.signal.aborted) return;
      this.field("file").value = "";
      fill(box, notice("error", errorText(error)));
    }
    this.uploading = null;
  }

  private async test(): Promise<Tested> {
    fill(this.result, el("p", { class: "loading" }, gettext("Connecting…")));
    const body = { camera: this.camera, source: this.touched ? this.source() : undefined };
    const asked = api<Tested>(workshopApi("connection-tests/"), { body }).catch(
      (error): Tested => ({ problem: errorText(error) }),
    );
    this.tested = asked;
    const tested = await asked;
    if (this.tested !== asked) return tested;
    if (tested.problem) {
      this.tested = null;
      fill(this.result, notice("error", tested.problem));
    } else {
      fill(
        this.result,
        el("img", { class: "cameras-picture", src: tested.picture, alt: gettext("The camera's picture") }),
        notice("success", tested.summary ?? ""),
        ...(tested.advice ?? []).map((advice) => notice("info", advice)),
      );
    }
    return tested;
  }

  private async submit(anyway: boolean): Promise<void> {
    if (this.save.classList.contains("busy")) return;
    this.save.classList.add("busy");
    fill(this.error);
    try {
      if (this.uploading && this.kind === "video") throw new Error(gettext("Wait for the upload to finish."));
      const edge = (this.kind !== "video" && this.field("edge")?.value) || null;
      // The server cannot try a camera on another machine's network.
      const testable = this.touched && !anyway && !edge && this.kind !== "external";
      const tested = testable ? await (this.tested ?? this.test()) : null;
      if (tested?.problem) {
        this.anyway.hidden = false;
        throw new Error(gettext("The connection test failed, so nothing is saved yet."));
      }
      const body = {
        name: this.field("name").value,
        fps: toSend(this.field("fps").value),
        counts_people: this.countsPeople,
        edge,
        source: this.touched ? this.source() : undefined,
        image_size: this.camera ? undefined : tested?.image_size,
      };
      const call = { method: this.camera ? "PATCH" : "POST", body };
      const { slug } = await api<{ slug: string }>(
        workshopApi(this.camera ? `cameras/${this.camera}/` : "cameras/"),
        call,
      );
      location.assign(this.nextPage(slug));
    } catch (error) {
      this.save.classList.remove("busy");
      fill(this.error, notice("error", errorText(error)));
    }
  }
}
