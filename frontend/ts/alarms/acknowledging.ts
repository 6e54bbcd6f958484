/** The dialog that any `<button data-acknowledge="ID">` opens. */

import { api, errorText, workshopApi } from "../shared/api";
import { find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";

/** `titleOf` names an open alarm; a button for another gives its own `data-title`. */
export function offerAcknowledging(dialog: HTMLDialogElement, titleOf: (id: string) => string): void {
  const form = find("form", HTMLFormElement, dialog);
  const note = find("textarea", HTMLTextAreaElement, dialog);
  const error = find("[data-part=error]", HTMLElement, dialog);
  const submit = find("button.primary", HTMLButtonElement, dialog);
  let id = "";

  document.addEventListener("click", (event) => {
    const button = (event.target as Element).closest<HTMLElement>("[data-acknowledge]");
    if (!button?.dataset.acknowledge) return;
    if (button.dataset.acknowledge !== id) form.reset();
    id = button.dataset.acknowledge;
    find("[data-part=subject]", HTMLElement, dialog).textContent = button.dataset.title ?? titleOf(id);
    error.textContent = "";
    dialog.showModal();
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await api(workshopApi(`alarms/${id}/acknowledge/`), { body: { note: note.value } });
      form.reset();
      dialog.close();
      toast(gettext("Acknowledged."));
      document.body.dispatchEvent(new Event("alarms-changed"));
    } catch (failure) {
      error.textContent = errorText(failure);
    } finally {
      submit.disabled = false;
    }
  });
}
