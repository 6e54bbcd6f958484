/** Sends dropped pictures and ZIPs one after another. A file that is refused is named, and the rest go on. */

import { ApiError, api, errorText, workshopApi } from "../shared/api";
import { badge, el, fill, find, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { fetchPage } from "./board";

interface Upload {
  id: number | null;
  total: number;
  done: number;
  counts: Record<string, number>;
  finished: boolean;
  refused: string[];
}

const POLL_MS = 600;
const LARGEST_BYTES = 4096 * 2 ** 20;
const LOOKS: Record<string, [string, string, (count: number) => string]> = {
  pass: ["ok", "ok", (count) => gettext("Passed: %(count)s", { count })],
  fail: ["over", "error", (count) => gettext("Failed: %(count)s", { count })],
  review: ["near", "clock", (count) => gettext("For review: %(count)s", { count })],
  examples: ["accent", "check", (count) => gettext("Examples added: %(count)s", { count })],
};

class Sending {
  private readonly waiting: [File, FormData][] = [];
  private uploads: Upload[] = [];
  private stopping = false;
  private readonly bar = el("progress", { "aria-label": gettext("Progress") });
  private readonly words = el("div", { class: "row grow" });
  private readonly stop = el("button", { type: "button", class: "small" }, gettext("Stop"));
  private readonly refusals = el("div");
  busy = false;

  constructor(
    private readonly box: HTMLElement,
    private readonly finished: () => void,
  ) {
    fill(box, this.bar, el("div", { class: "row spread" }, this.words, this.stop), this.refusals);
    this.stop.addEventListener("click", () => {
      this.stopping = true;
      this.waiting.length = 0;
    });
  }

  async add(files: File[], form: HTMLFormElement): Promise<void> {
    for (const file of files) this.waiting.push([file, new FormData(form)]);
    if (this.busy) return;
    [this.busy, this.stopping, this.uploads, this.box.hidden] = [true, false, [], false];
    for (let next = this.waiting.shift(); next; next = this.waiting.shift()) await this.send(...next);
    this.busy = false;
    this.show();
    this.finished();
  }

  private async send(file: File, body: FormData): Promise<void> {
    const upload: Upload = { id: null, total: 1, done: 0, counts: {}, finished: false, refused: [] };
    this.uploads.push(upload);
    this.show();
    body.set("file", file);
    try {
      if (file.size >= LARGEST_BYTES) throw new ApiError(413);
      Object.assign(upload, await api(workshopApi("inspection-uploads/"), { body }));
    } catch (error) {
      const cause = errorText(error);
      Object.assign(upload, { done: 1, refused: [cause.includes(file.name) ? cause : `${file.name}: ${cause}`] });
    }
    while (upload.id && !upload.finished) {
      this.show();
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      const url = workshopApi(`inspection-uploads/${upload.id}/`);
      try {
        if (this.stopping) await api(url, { method: "DELETE" });
        Object.assign(upload, await api(url));
      } catch (error) {
        // While the server is away the ZIP waits on it, and goes on when it is back.
        if (this.stopping || (error instanceof ApiError && error.status >= 400 && error.status < 500)) return;
      }
    }
  }

  private show(): void {
    const sum = (of: (upload: Upload) => number) => this.uploads.reduce((total, upload) => total + of(upload), 0);
    const [done, total] = [sum((each) => each.done), sum((each) => each.total) + this.waiting.length];
    if (done) Object.assign(this.bar, { max: total, value: done });
    else this.bar.removeAttribute("value");
    this.bar.hidden = this.stop.hidden = !this.busy;
    const counts = Object.entries(LOOKS).map(([outcome, [tone, symbol, words]]) => {
      const count = sum((each) => each.counts[outcome] ?? 0);
      return count > 0 && badge(tone, symbol, words(count));
    });
    fill(this.words, el("strong", {}, gettext("%(done)s of %(total)s files done", { done, total })), ...counts);
    const refused = this.uploads.flatMap((each) => each.refused);
    const list = el("ul", { class: "quality-refused", tabindex: 0 }, ...refused.map((cause) => el("li", {}, cause)));
    const heading = el("strong", {}, gettext("These files were refused. The others were kept."));
    const notice = el("div", { class: "notice error" }, icon("warning"), el("div", {}, heading, list));
    fill(this.refusals, refused.length > 0 && notice);
  }
}

async function refresh(selectors: string | undefined): Promise<void> {
  const page = selectors ? await fetchPage(location.pathname).catch(() => null) : null;
  for (const fresh of page?.querySelectorAll(selectors ?? "") ?? []) {
    document.getElementById(fresh.id)?.replaceWith(fresh);
    (window as unknown as { htmx: { process(element: Element): void } }).htmx.process(fresh);
  }
}

export function acceptDrops(form: HTMLFormElement): void {
  const [zone, input] = [find(".quality-drop", HTMLElement, form), find("[type=file]", HTMLInputElement, form)];
  const sending = new Sending(find("[data-progress]", HTMLElement, form), () => void refresh(form.dataset.refreshes));
  const take = (files: FileList | null | undefined) => {
    if (files?.length && form.reportValidity()) void sending.add([...files], form);
    input.value = "";
  };
  input.addEventListener("change", () => take(input.files));
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("accent");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("accent"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("accent");
    zone.scrollIntoView({ block: "nearest" });
    take(event.dataTransfer?.files);
  });
  addEventListener("beforeunload", (event) => sending.busy && event.preventDefault());
}
