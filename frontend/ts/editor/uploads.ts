import { api, workshopApi } from "../shared/api";
import { gettext } from "../shared/i18n";
import type { Dialog } from "./dialogs";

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
