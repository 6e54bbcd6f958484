/** The sample library: choosing samples, and sending pictures and ZIPs of labels. */

import { ApiError, api, csrfToken, errorText, workshopApi } from "../shared/api";
import { el, fill, find, icon, readJson } from "../shared/dom";
import { gettext } from "../shared/i18n";

const COUNTS = ["added", "updated", "queued", "unchanged", "kept", "unlisted"] as const;
const MOST_SHOWN = 20;
const POLL_MS = 1500;
type Count = (typeof COUNTS)[number];
type Totals = Record<Count, number> & { left_out: Record<string, number>; refused: string[] };

const setup = readJson<{ task: string; subject: string; picture_mb: number; zip_mb: number }>("samples-setup");
const dialog = find("#samples-dialog", HTMLDialogElement);
const progress = find("#samples-progress", HTMLProgressElement);
const status = find("#samples-status", HTMLElement);

/** By XMLHttpRequest, because fetch tells nothing of an upload's progress. */
function post<T>(path: string, field: string, file: File, sent: (share: number) => void): Promise<T> {
  const body = new FormData();
  body.set("task", setup.task);
  body.set("subject", setup.subject);
  body.set(field, file);
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("POST", workshopApi(path));
    call.responseType = "json";
    call.setRequestHeader("X-CSRFToken", csrfToken());
    call.upload.onprogress = (event) => sent(event.loaded / event.total);
    call.onloadend = () =>
      call.status && call.status < 300 ? resolve(call.response) : reject(new ApiError(call.status, call.response));
    call.send(body);
  });
}

/** Pictures are stored one by one, so the library's size tells how far the server has got. */
async function importZip(file: File, sent: (share: number) => void): Promise<Totals> {
  const query = new URLSearchParams({ task: setup.task, subject: setup.subject, page_size: "1" });
  const size = async () => (await api<{ count: number }>(workshopApi(`samples/?${query}`))).count;
  const before = await size();
  let reading = false;
  const tell = (now: number) => {
    if (!reading) return;
    progress.removeAttribute("value");
    fill(status, gettext("Reading %(name)s. Pictures so far: %(count)s.", { name: file.name, count: now - before }));
  };
  const timer = setInterval(() => reading && size().then(tell, () => {}), POLL_MS);
  try {
    return await post<Totals>("samples/import/", "file", file, (share) => {
      sent(share);
      reading = share === 1;
      tell(before);
    });
  } finally {
    reading = false;
    clearInterval(timer);
  }
}

async function sendOne(file: File, totals: Totals, sent: (share: number) => void): Promise<void> {
  const zipped = file.name.toLowerCase().endsWith(".zip");
  const limit = zipped ? setup.zip_mb : setup.picture_mb;
  if (file.size > limit * 2 ** 20) throw new Error(gettext("It is larger than %(limit)s MB.", { limit }));
  if (!zipped) {
    totals[(await post<{ result: Count }>("samples/", "picture", file, sent)).result]++;
    return;
  }
  const report = await importZip(file, sent);
  for (const count of COUNTS) totals[count] += report[count];
  for (const [name, count] of Object.entries(report.left_out)) {
    totals.left_out[name] = (totals.left_out[name] ?? 0) + count;
  }
  totals.refused.push(...report.refused);
}

function showTotals(totals: Totals): void {
  const names: Record<Count, string> = {
    added: gettext("Added with labels"),
    updated: gettext("Given new labels"),
    queued: gettext("Waiting to be labelled"),
    unchanged: gettext("Already there"),
    kept: gettext("Kept the labels that a person checked"),
    unlisted: gettext("Left out, because no label file mentions them"),
  };
  const facts = COUNTS.filter((count) => totals[count]).flatMap((count) => [
    el("dt", {}, names[count]),
    el("dd", {}, String(totals[count])),
  ]);
  const notice = (tone: string, lines: string[]) =>
    lines.length > 0 &&
    el("div", { class: `notice ${tone}` }, icon(tone), el("div", {}, ...lines.map((line) => el("p", {}, line))));
  const others = Object.entries(totals.left_out).map(([name, count]) => `${name} (${count})`);
  const leftOut = gettext("Boxes of other classes were left out: %(names)s.", { names: others.join(", ") });
  const rest = totals.refused.length - MOST_SHOWN;
  const refused = totals.refused.slice(0, MOST_SHOWN);
  if (rest > 0) refused.push(gettext("%(count)s more were refused.", { count: rest }));
  fill(
    status,
    facts.length > 0 && el("dl", { class: "facts" }, ...facts),
    notice("info", others.length ? [leftOut] : []),
    notice("error", refused),
  );
  progress.hidden = true;
  find("#samples-label", HTMLElement).hidden = !totals.queued;
}

async function send(files: File[]): Promise<void> {
  if (!files.length || dialog.open) return;
  const totals: Totals = {
    added: 0,
    updated: 0,
    queued: 0,
    unchanged: 0,
    kept: 0,
    unlisted: 0,
    left_out: {},
    refused: [],
  };
  dialog.showModal();
  for (const [index, file] of files.entries()) {
    if (!dialog.open) return;
    const fields = { name: file.name, number: index + 1, count: files.length };
    fill(status, gettext("Sending %(name)s (%(number)s of %(count)s)…", fields));
    try {
      await sendOne(file, totals, (share) => progress.setAttribute("value", String((index + share) / files.length)));
    } catch (error) {
      const why = errorText(error);
      totals.refused.push(why.includes(file.name) ? why : `${file.name}: ${why}`);
    }
  }
  showTotals(totals);
}

for (const [button, chooser] of Object.entries({ add: "pictures", import: "zip" })) {
  const input = find(`#samples-${chooser}`, HTMLInputElement);
  document.querySelector(`#samples-${button}`)?.addEventListener("click", () => input.click());
  input.addEventListener("change", () => void send([...(input.files ?? [])]));
}
dialog.addEventListener("close", () => location.reload());

document.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  void send([...(event.dataTransfer?.files ?? [])]);
});

document.querySelector("#samples-form")?.addEventListener("change", ({ target }) => {
  const all = find("#samples-all", HTMLInputElement);
  const boxes = [...document.querySelectorAll<HTMLInputElement>("[name=chosen]")];
  if (target === all) for (const box of boxes) box.checked = all.checked;
  all.checked = boxes.every((box) => box.checked);
  find("#samples-delete", HTMLButtonElement).disabled = !boxes.some((box) => box.checked);
});
