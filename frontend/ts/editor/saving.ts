/** Saving, and settling it when someone else has changed the same things meanwhile. */

import { ApiError, api, errorText, workshopApi } from "../shared/api";
import { el, find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import type { PlanDocument } from "../shared/types";
import { Dialog } from "./dialogs";
import { drawingOf, type Part } from "./drawing";
import type { Editor } from "./editor";
import { button } from "./fields";
import { PART_WORDS } from "./words";

interface Conflict {
  part: Part;
  name: string;
  field: string;
  mine: string | number | null;
  theirs: string | number | null;
}

interface Settlement {
  prefer: "mine" | "theirs";
  seen_version: number;
}

const FIELD_WORDS: Record<string, string> = {
  name: gettext("Name"),
  kind: gettext("Kind"),
  max_people: gettext("Most people allowed"),
  height_m: gettext("Height (m)"),
};

export async function save(editor: Editor, settlement?: Settlement): Promise<void> {
  const { store, canvas } = editor;
  const invalid = document.querySelector<HTMLInputElement>("#editor-panel input:invalid");
  canvas.focus({ preventScroll: true }); // commits a field that is being typed in
  if (editor.sketching?.canFinish) editor.sketching.finish();
  if ((invalid ?? document.querySelector<HTMLInputElement>("#editor-panel input:invalid"))?.reportValidity() === false)
    return;
  const fault = editor.panel.problems.find((problem) => problem.blocksSaving);
  if (fault) {
    editor.reveal([fault.ref]);
    return toast(fault.text, "error");
  }
  if (!store.unsaved) return toast(gettext("Everything is saved already."), "info");

  const [page, control] = [find("main", HTMLElement), find("#editor-save", HTMLElement)];
  page.inert = true; // a change made now would be marked as saved without having been sent
  control.classList.add("busy");
  try {
    const body = { base_version: store.version, drawing: store.changes, ...settlement };
    const saved = await api<PlanDocument & { merged: boolean }>(workshopApi("drawing/"), {
      method: "PATCH",
      body,
      signal: AbortSignal.timeout(120_000),
    });
    if (saved.merged) store.restart(drawingOf(saved.plan), saved.version);
    else store.markSaved(saved.version);
    toast(gettext("Saved. The live map now uses this plan."));
    document.body.dispatchEvent(new Event("setup-changed"));
  } catch (error) {
    if (error instanceof ApiError && error.status === 409)
      settle(editor, error.data as { version: number; conflicts: Conflict[] });
    else toast(gettext("Not saved: %(cause)s", { cause: errorText(error) }), "error");
  } finally {
    page.inert = false;
    control.classList.remove("busy");
    canvas.focus({ preventScroll: true });
  }
}

function describe({ part, name, field, mine, theirs }: Conflict): string {
  if (part === "walls") return gettext("You both changed the same walls. Your choice applies to all walls.");
  if (!name) return gettext("You both changed this: %(thing)s.", { thing: PART_WORDS[part].one });
  if (!field) return gettext("One of you deleted “%(name)s”, and the other changed it.", { name });
  if (mine === null && theirs === null) return gettext("You both changed the place or shape of “%(name)s”.", { name });
  const fields = { name, field: FIELD_WORDS[field] ?? field, mine: String(mine ?? "–"), theirs: String(theirs ?? "–") };
  return gettext("“%(name)s”, %(field)s: yours is %(mine)s, theirs is %(theirs)s.", fields);
}

function settle(editor: Editor, { version, conflicts }: { version: number; conflicts: Conflict[] }): void {
  const dialog = new Dialog(gettext("Someone else has changed the same things"));
  const option = (text: string, prefer: Settlement["prefer"]) =>
    button([text], () => {
      dialog.close();
      void save(editor, { prefer, seen_version: version });
    });
  dialog.show(
    [
      el("ul", {}, ...conflicts.map((conflict) => el("li", {}, describe(conflict)))),
      el(
        "p",
        { class: "muted" },
        gettext(
          "Nothing is saved yet. Your choice applies only to what is listed here: other changes by both of you are kept.",
        ),
      ),
    ],
    [option(gettext("Keep theirs"), "theirs"), option(gettext("Use mine"), "mine")],
  );
}
