/** Recording and uploading clips, and taking pictures from them. The list of clips is the server's. */

import { uploadVideo } from "../cameras/upload";
import { api, errorText, workshopApi } from "../shared/api";
import { el, fill, find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { stationApi } from "../workstations/facts";
import { StationView } from "../workstations/view";

const PICTURES_AT_ONCE = 20;

const refreshList = () => document.body.dispatchEvent(new Event("clips-changed"));

async function pressed(button: HTMLElement, act: () => Promise<unknown>): Promise<void> {
  if (button.classList.contains("busy")) return;
  button.classList.add("busy");
  await act().catch((error) => toast(errorText(error), "error"));
  button.classList.remove("busy");
  refreshList();
}

async function upload(files: File[]): Promise<void> {
  const staying = new AbortController();
  const rows = files.map((file) => {
    const bar = el("progress", { max: 1, value: 0, "aria-label": gettext("Upload") });
    return { file, bar, row: el("div", {}, el("span", { class: "small" }, file.name), bar) };
  });
  find("#uploads", HTMLElement).append(...rows.map(({ row }) => row));
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: staying.signal });
  for (const { file, bar, row } of rows) {
    try {
      const video = await uploadVideo(file, staying.signal, (share) => bar.setAttribute("value", String(share)));
      await api(stationApi("clips/"), { body: { video } });
      row.remove();
    } catch (error) {
      fill(row, notice("error", errorText(error)));
    }
    refreshList();
  }
  staying.abort();
}

/** Shows the camera's picture for as long as a clip is being recorded. */
function previewRecordings(frame: HTMLElement): void {
  const view = new StationView(frame);
  const follow = () => {
    const recording = Boolean(document.querySelector("#clips [data-state=recording]"));
    if (recording !== frame.hidden) return;
    frame.hidden = !recording;
    view.watch(recording ? (frame.dataset.camera ?? "") : "");
  };
  document.addEventListener("htmx:afterSettle", follow);
  follow();
}

export function offerExamples(section: HTMLElement): void {
  const files = find("#files", HTMLInputElement);
  files.onchange = () => {
    void upload([...(files.files ?? [])]);
    files.value = "";
  };
  section.onclick = (event) => {
    const button = (event.target as Element).closest("button");
    if (!button) return;
    const { finish, frames } = button.dataset;
    if (button.id === "upload") files.click();
    if (button.id === "record") {
      const seconds = Number(find("#record-seconds", HTMLSelectElement).value);
      void pressed(button, () => api(stationApi("clips/"), { body: { seconds } }));
    }
    if (finish) {
      void pressed(button, () => api(workshopApi(`clips/${finish}/`), { method: "PATCH", body: { finish: true } }));
    }
    if (frames) {
      const body = { task: find("#clips", HTMLElement).dataset.task, count: PICTURES_AT_ONCE };
      void pressed(button, () => api(workshopApi(`clips/${frames}/frames/`), { body }).then(() => location.reload()));
    }
  };
  const frame = document.querySelector<HTMLElement>("#view");
  if (frame) previewRecordings(frame);
}
