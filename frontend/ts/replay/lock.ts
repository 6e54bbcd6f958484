/** The dialog that locks the period round the moment shown. */

import { api, errorText, workshopApi } from "../shared/api";
import { find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { fromWallClock, toWallClock } from "./clock";

const MARGIN_S = 900;

export function offerLock(moment: () => number, locked: () => void): void {
  const form = document.querySelector<HTMLFormElement>("#lock-form");
  if (!form) return;
  const [start, end, reason] = ["start", "end", "reason"].map((name) => find(`[name=${name}]`, HTMLInputElement, form));
  const problem = find(".errorlist", HTMLElement, form);

  find("#lock", HTMLElement).addEventListener("click", () => {
    start.value = toWallClock(moment() - MARGIN_S).slice(0, 16);
    end.value = toWallClock(moment() + MARGIN_S).slice(0, 16);
    problem.textContent = "";
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const body = { start: fromWallClock(start.value), end: fromWallClock(end.value, "last"), reason: reason.value };
      await api(workshopApi("history/locks/"), { body });
    } catch (error) {
      problem.textContent = errorText(error);
      return;
    }
    form.reset();
    form.closest("dialog")?.close();
    toast(gettext("The period is locked."));
    locked();
  });
}
