import { api, workshopApi } from "../shared/api";
import { type Child, el, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import type { Dialog } from "./dialogs";
import type { Store } from "./store";

/** Has the server read a file. Null when it could not, with the reason in the dialog. */
export function upload<T>(
  dialog: Dialog,
  reader: string,
  file: Blob,
  fields: Record<string, string> = {},
): Promise<T | null> {
  const body = new FormData();
  body.set("file", file);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const doing =
    file.size > 5e6 ? gettext("Reading the file. One this large can take a minute…") : gettext("Reading the file…");
  return dialog.during(doing, () => api<T>(workshopApi(`drawing/${reader}/`), { body, signal: dialog.signal }));
}

export function calibrationWarning(store: Store): Child {
  const text = gettext(
    "Cameras are calibrated to the present plan. If this one lies differently, calibrate them again.",
  );
  return store.hasCalibration && el("p", { class: "notice warning" }, icon("warning"), el("span", {}, text));
}
