/** The "this is wrong" button of a camera's picture. A page offers it by including `people/wrong.html`. */

import { api, errorText } from "./api";
import { el, find, icon, toast } from "./dom";
import { gettext } from "./i18n";

const LINK_MS = 12_000;

/** Null for a user or a camera that has none. `taken` gives the time of the picture that is on show. */
export function wrongButton(camera: string, url: string, taken: () => number | null = () => null): HTMLElement | null {
  const template = document.querySelector<HTMLTemplateElement>("#wrong-button");
  if (!template || template.dataset.except?.split(" ").includes(camera)) return null;
  const button = find("button", HTMLButtonElement, template.content).cloneNode(true) as HTMLButtonElement;
  button.onclick = async () => {
    button.classList.add("busy");
    try {
      const queued = await api<{ url: string }>(url, { body: { time: taken() ?? undefined } });
      const link = el("a", { class: "button small people-wrong primary", href: queued.url }, icon("edit"));
      link.append(gettext("Correct it now"));
      button.replaceWith(link);
      link.focus();
      toast(gettext("The frame is at the head of the review queue."));
      setTimeout(() => link.replaceWith(button), LINK_MS);
    } catch (error) {
      toast(errorText(error), "error");
    } finally {
      button.classList.remove("busy");
    }
  };
  return button;
}
