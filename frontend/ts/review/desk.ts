/** One reviewer's way through the queue: taking an item, holding it, and handing it in. */

import { ApiError, api, errorText, workshopApi } from "../shared/api";
import { toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { control, dismiss, notify, part, showSaving, showTurn, showWork } from "./controls";
import { callAtExit, Drafts } from "./drafts";
import type { Easel } from "./easel";
import { Frames, isReady, picture } from "./frames";
import { Panel } from "./panel";
import type { Answer, Item, LabelClass, Turn } from "./types";
import { type Tool, Work } from "./work";

const RENEW_MS = 45_000;
const query = new URLSearchParams(location.search);
const queueApi = (path: string) => workshopApi(`review-items/${path}/${location.search}`);

interface Open {
  work: Work;
  frames: Frames;
  panel: Panel;
  drafts: Drafts;
}

export class Desk {
  open: Open | null = null;
  private following: number | null = null;
  private readonly answered: number[] = [];
  busy = false;
  private renewed = 0;

  constructor(
    private readonly easel: Easel,
    private readonly urls: { queue: string; samples: string },
  ) {}

  take(id: number | null): Promise<void> {
    return this.act(() => (id === null ? this.next() : this.claim(id)));
  }

  submit(): Promise<void> {
    return this.withOpen(async ({ work, drafts, frames }) => {
      if (work.locked || !isReady(frames.own)) return;
      work.finish();
      await drafts.pause();
      const { detail } = await api<{ detail: string }>(queueApi(`${work.item.id}/submit`), { body: work.answer });
      drafts.forget();
      work.locked = true;
      this.answered.push(work.item.sample.id);
      if (detail) toast(detail);
      await this.moveOn();
    });
  }

  skip(): Promise<void> {
    return this.withOpen(async ({ work, drafts }) => {
      await drafts.flush();
      await api(queueApi(`${work.item.id}/skip`), { method: "POST" });
      await this.moveOn();
    });
  }

  discard(): Promise<void> {
    return this.withOpen(async ({ work, drafts }) => {
      if (!confirm(gettext("Take this off the queue unanswered? A picture with no labels is deleted."))) return;
      await drafts.pause();
      await api(queueApi(`${work.item.id}`), { method: "DELETE" });
      drafts.forget();
      await this.moveOn();
    });
  }

  /** Opens the last answer again, for a slip of the finger. */
  goBack(): Promise<void> {
    return this.act(async () => {
      const sample = this.answered.pop();
      if (sample === undefined) return;
      await this.open?.drafts.flush();
      if (this.open) await api(queueApi(`${this.open.work.item.id}/claim`), { method: "DELETE" });
      await this.reopen(sample);
    });
  }

  takeBackSkips(): Promise<void> {
    return this.act(() => api(queueApi("skips"), { method: "DELETE" }).then(() => this.next()));
  }

  addClass(name: string): Promise<void> {
    return this.withOpen(async ({ work }) => {
      const { task, subject, classes } = work.item;
      const added = await api<LabelClass>(workshopApi("samples/classes/"), { body: { task, subject, name } });
      classes[added.id] = added;
      if (work.has("label")) work.labelPicture(added);
      else work.labelShape(added.name);
    });
  }

  /** The claim lasts only while its reviewer shows signs of life. */
  stillHere(): void {
    const work = this.open?.work;
    if (!work || work.locked || this.busy || Date.now() - this.renewed < RENEW_MS) return;
    this.renewed = Date.now();
    api<Turn>(queueApi(`${work.item.id}/claim`), { method: "POST" }).then(
      ({ item }) => item && !item.mine && work === this.open?.work && !work.locked && this.lockedOut(item),
      () => {}, // the next draft or the answer will say what is wrong
    );
  }

  leave(): void {
    const { work, drafts } = this.open ?? {};
    drafts?.sendAtExit();
    if (work && !work.locked && !work.past.length) callAtExit(queueApi(`${work.item.id}/claim`), "DELETE");
  }

  private withOpen(action: (open: Open) => Promise<void>): Promise<void> {
    return this.act(async () => (this.open ? action(this.open) : undefined));
  }

  private async act(action: () => Promise<void>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    document.body.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      this.failed(error);
      if (!this.open?.work.locked) void this.open?.drafts.flush();
    } finally {
      this.busy = false;
      document.body.ariaBusy = null;
    }
  }

  private failed(error: unknown): void {
    const { open } = this;
    if (!open) {
      part("loading").hidden = true;
      part("failure").hidden = false;
      part("failure-text").textContent = errorText(error);
    } else if (open.work.locked || (error instanceof ApiError && [404, 409].includes(error.status))) {
      this.lock(errorText(error));
    } else {
      notify("error", errorText(error));
    }
  }

  private async claim(id: number): Promise<void> {
    await this.show(await api<Turn>(queueApi(`${id}/claim`), { method: "POST" }));
  }

  private async next(): Promise<void> {
    await this.show(await api<Turn>(queueApi("next"), { body: { prefer: this.following } }));
  }

  private async reopen(sample: number): Promise<void> {
    await this.claim((await api<{ id: number }>(workshopApi(`samples/${sample}/reopen/`), { method: "POST" })).id);
  }

  private async moveOn(): Promise<void> {
    if (query.has("library")) location.assign(`${this.urls.samples}?${query.get("library")}`);
    else await this.next();
  }

  private async show(turn: Turn): Promise<void> {
    const { item, following } = turn;
    const before = this.open?.work;
    // The picture and its boxes appear together, and nobody can pass a picture that they have not seen.
    const seen = await (item ? picture(item.sample.picture).decode() : Promise.resolve()).then(
      () => true,
      () => false,
    );
    this.following = following?.id ?? null;
    this.renewed = Date.now();
    this.open = null;
    history.replaceState(null, "", `${this.urls.queue}${item?.id ?? "next"}/${location.search}`);
    dismiss();
    showSaving("idle");
    showTurn(turn, this.answered.length);
    control("previous").disabled = !this.answered.length;
    if (!item) return;
    this.lay(item, before);
    if (!item.mine) this.lockedOut(item);
    else if (!seen) notify("error", gettext("The picture could not be loaded."), this.retry(item));
    else this.restore(item.draft);
    if (following) picture(following.sample.picture);
  }

  private lay(item: Item, before: Work | undefined): void {
    const alike = before?.item.task === item.task && before.item.subject === item.subject;
    const drawing = (["polygons", "boxes"] as const).find((tool) => item.tools.includes(tool));
    const usual: Tool = matchMedia("(pointer: coarse)").matches ? "select" : (drawing ?? "select");
    const work = new Work(item, alike ? before.tool : usual, (edited) => {
      if (edited) {
        drafts.keep(work.draft);
        frames.comeBack();
        dismiss();
      }
      this.update();
    });
    if (alike && !work.has("label")) work.pen = before.pen;
    const frames = new Frames(item, part("frames"), () => this.update());
    const current = () => this.open?.work === work;
    const drafts = new Drafts(
      item.id,
      (state) => current() && showSaving(state),
      (error) => current() && this.failed(error),
    );
    this.open = { work, frames, drafts, panel: new Panel(work, this.easel, frames.own) };
    this.easel.show(work, frames);
    if (!this.easel.showing.shapes) control("visible").click(); // or boxes would be passed unseen
    this.easel.canvas.dataset.item = String(item.id);
    this.easel.canvas.focus({ preventScroll: true });
    this.update();
  }

  private restore(saved: Answer | null): void {
    if (!this.open) return;
    const { work, drafts } = this.open;
    const draft = drafts.stranded ?? saved;
    if (!draft) return;
    const apply = () => work.commit({ ...draft, revision: work.original.revision }, null);
    if (draft.revision === work.original.revision) {
      apply();
      notify("info", gettext("Your unfinished changes are back."), [gettext("Discard them"), () => work.undo()]);
    } else {
      const words = gettext("The labels were changed after you began your draft. These are the new ones.");
      notify("warning", words, [gettext("Use my draft instead"), apply]);
    }
  }

  private lockedOut({ closed, closed_by, claimed_by, sample }: Item): void {
    if (!closed) this.lock(gettext("%(name)s is working on this one.", { name: claimed_by }));
    else {
      const correct = () => void this.act(() => this.reopen(sample.id));
      this.lock(gettext("%(name)s has already answered this one.", { name: closed_by }), [
        gettext("Correct it"),
        correct,
      ]);
    }
  }

  private lock(why: string, action?: [string, () => void]): void {
    if (!this.open) return;
    const { work } = this.open;
    work.locked = true;
    this.update();
    notify("warning", why, action ?? this.retry(work.item), [gettext("Go on to the next"), () => void this.take(null)]);
  }

  private retry(item: Item): [string, () => void] {
    return [gettext("Open it again"), () => void this.take(item.id)];
  }

  private update(): void {
    if (!this.open) return;
    const { work, frames, panel } = this.open;
    showWork(work, frames, isReady(frames.own));
    panel.update();
    this.easel.view.redraw();
  }
}
