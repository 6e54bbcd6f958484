/** A "this is wrong" button on each of an alarm's pictures, which come in while the page is open. */

import { wrongButton } from "../shared/wrong";

function offer(): void {
  for (const slot of document.querySelectorAll<HTMLElement>("[data-wrong]:empty")) {
    slot.append(wrongButton(slot.dataset.camera ?? "", slot.dataset.wrong ?? "") ?? "");
  }
}

offer();
document.body.addEventListener("htmx:afterSettle", offer);
