/** Opens whatever file is chosen or dropped on the page, by its kind. */

import { gettext } from "../shared/i18n";
import { Dialog } from "./dialogs";
import { importDxf } from "./dxf-import";
import type { Editor } from "./editor";
import { PictureImport } from "./picture-import";
import { upload } from "./uploads";
import { importZones } from "./zone-import";

async function importModel(editor: Editor, file: File): Promise<void> {
  const dialog = new Dialog(file.name);
  const stored = await upload<{ asset: string }>(dialog, "model", file);
  if (!stored || (await dialog.during(gettext("Reading the file…"), () => editor.model.load(stored.asset))) === null)
    return;
  const { drawing } = editor.store;
  editor.store.commit({ ...drawing, hall_model: editor.model.centred(drawing.floor) }, [
    { part: "hall_model", index: 0 },
  ]);
  dialog.close();
}

function open(editor: Editor, file: File | undefined): void {
  if (!file) return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  editor.use(null);
  if (/\.(dxf|dwg)$/i.test(file.name)) void importDxf(editor, file);
  else if (/\.(geo)?json$/i.test(file.name)) void importZones(editor.store, file);
  else if (/\.(glb|gltf)$/i.test(file.name)) void importModel(editor, file);
  else void new PictureImport(editor, file).open();
}

export function acceptFiles(editor: Editor, chooser: HTMLInputElement): void {
  for (const control of document.querySelectorAll<HTMLElement>("[data-chooses]")) {
    control.addEventListener("click", () => {
      control.closest("details")?.removeAttribute("open");
      chooser.accept = control.dataset.chooses ?? "";
      chooser.click();
    });
  }
  chooser.addEventListener("change", () => {
    open(editor, chooser.files?.[0]);
    chooser.value = "";
  });
  document.addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  document.addEventListener("drop", (event) => {
    if (event.dataTransfer?.files.length) event.preventDefault();
    open(editor, event.dataTransfer?.files[0]);
  });
}
