/** The plan editor's page. */

import { keepDraft, restoreDraft } from "../editor/drafts";
import { drawingOf } from "../editor/drawing";
import { Editor } from "../editor/editor";
import { button } from "../editor/fields";
import { acceptFiles } from "../editor/files";
import { listenToKeys, undo } from "../editor/keys";
import { PictureImport } from "../editor/picture-import";
import { save } from "../editor/saving";
import type { Drawn } from "../editor/sketching";
import { Store } from "../editor/store";
import { errorText, loadPlan } from "../shared/api";
import { badge, el, fill, find, icon, readJson, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";

function onClick(name: string, act: (control: HTMLButtonElement, event: MouseEvent) => void): HTMLButtonElement {
  const control = document.getElementById(`editor-${name}`) as HTMLButtonElement;
  control.addEventListener("click", (event) => act(control, event));
  return control;
}

function wireToolbar(editor: Editor): void {
  const { store, surface, view } = editor;
  for (const tool of document.querySelectorAll<HTMLElement>("[data-tool]")) {
    tool.addEventListener("click", () => editor.use((tool.dataset.tool as Drawn) || null));
  }
  const back = onClick("undo", () => undo(editor));
  const forth = onClick("redo", () => store.redo());
  onClick("save", () => void save(editor));
  onClick("fit", () => editor.fit());
  onClick("zoom-in", () => view.zoomBy(1.5));
  onClick("zoom-out", () => view.zoomBy(1 / 1.5));
  onClick("snap", (control) => {
    surface.snapping = !surface.snapping;
    control.setAttribute("aria-pressed", String(surface.snapping));
  });
  onClick("export", (_, event) => {
    if (!("zones" in store.changes)) return;
    event.preventDefault();
    toast(gettext("Save first: the file holds the zones as they are saved."), "warning");
  });
  let unsaved: boolean | null = null;
  store.onChange(() => {
    back.disabled = !store.past.length;
    forth.disabled = !store.future.length;
    if (unsaved === store.unsaved) return;
    unsaved = store.unsaved;
    fill(
      find("#editor-status", HTMLElement),
      unsaved ? badge("near", "edit", gettext("Not saved")) : badge("ok", "check", gettext("Saved")),
    );
  });
}

function offerToDiscard(editor: Editor): void {
  const { store } = editor;
  const notice = find("#editor-restored", HTMLElement);
  notice.hidden = false;
  onClick("discard", () => {
    if (confirm(gettext("Discard all unsaved changes?")))
      store.restart(drawingOf(store.opened.plan), store.opened.version);
  });
  store.onChange(() => {
    notice.hidden ||= !store.unsaved;
  });
}

async function start(): Promise<void> {
  const { draft_key, is_blank } = readJson<{ draft_key: string; is_blank: boolean }>("editor-setup");
  const store = new Store(await loadPlan());
  const restored = await restoreDraft(store, draft_key);
  const centreModel = () => {
    const { floor, hall_model } = store.drawing;
    store.commit({ ...store.drawing, hall_model: editor.model.centred(floor, hall_model?.rotation_deg) });
  };
  const editor: Editor = new Editor(store, {
    backdrop: () => button([icon("ruler"), gettext("Set the scale")], () => void new PictureImport(editor).open()),
    hall_model: () => button([icon("target"), gettext("Centre")], centreModel),
  });
  keepDraft(store, draft_key);
  wireToolbar(editor);
  listenToKeys(editor, () => void save(editor));
  acceptFiles(editor, find("#editor-file", HTMLInputElement));
  find("#editor-loading", HTMLElement).remove();
  const untouched = is_blank && !store.opened.plan.cameras.length;
  if (restored) offerToDiscard(editor);
  else if (untouched) find("#editor-welcome", HTMLDialogElement).showModal();
  onClick("by-hand", () => editor.reveal([{ part: "floor", index: 0 }]));
  if (location.hash === "#zone" && !untouched) editor.use("zones");
}

start().catch((error) => {
  const notice = el("p", { class: "notice error" }, icon("warning"), el("span", {}, errorText(error)));
  fill(find("#editor-loading", HTMLElement), notice);
});
