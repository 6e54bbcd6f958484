/** What every page does: htmx, the theme, menus, dialogs and confirmations. */

import htmx from "htmx.org";
import { ApiError, csrfToken } from "../shared/api";
import { remember } from "../shared/cookies";
import { el, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { toggleTheme } from "../shared/theme";
import { formatTime } from "../shared/time";

Object.assign(window, { htmx });

const { workshop } = document.body.dataset;
if (workshop) remember("workshop", workshop);

document.addEventListener("htmx:configRequest", (event) => {
  (event as CustomEvent).detail.headers["X-CSRFToken"] = csrfToken();
});
for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, (event) =>
    toast(new ApiError((event as CustomEvent).detail.xhr.status).message, "error"),
  );
}

async function copy(text: string): Promise<void> {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // Browsers offer the clipboard API only over HTTPS.
    const field = document.body.appendChild(el("textarea", { class: "sr-only" }, text));
    field.select();
    document.execCommand("copy");
    field.remove();
  }
  toast(gettext("Copied."));
}

const CLICKS: Record<string, (control: Element, value: string) => void> = {
  "data-theme-switch": toggleTheme,
  "data-print": () => print(),
  "data-copy": (_, text) => void copy(text).catch(() => toast(gettext("The browser did not allow copying."), "error")),
  "data-opens": (_, id) => (document.getElementById(id) as HTMLDialogElement).showModal(),
  "data-closes": (control) => control.closest("dialog")?.close(),
  "data-nav-switch": (control) =>
    control.setAttribute("aria-expanded", String(document.body.classList.toggle("nav-open"))),
};

const openMenus = () => document.querySelectorAll<HTMLDetailsElement>("details.menu[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = event.composedPath().includes(menu);
  for (const [attribute, act] of Object.entries(CLICKS)) {
    const control = (event.target as Element).closest(`[${attribute}]`);
    if (control) act(control, control.getAttribute(attribute) ?? "");
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary")?.focus();
  }
});

document.addEventListener("change", (event) => {
  const control = event.target as HTMLInputElement;
  if (control.matches("[data-submits]")) control.form?.requestSubmit();
});

document.addEventListener(
  "submit",
  (event) => {
    const question = event.submitter?.dataset.confirm ?? (event.target as HTMLFormElement).getAttribute("data-confirm");
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

window.addEventListener("submit", (event) => {
  const posts = (event.target as HTMLFormElement).getAttribute("method") === "post";
  if (posts && !event.defaultPrevented) event.submitter?.classList.add("busy");
});
window.addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("button.busy")) button.classList.remove("busy");
});

const clock = document.querySelector("[data-clock]");
if (clock) {
  const tick = () => clock.replaceChildren(formatTime(Date.now() / 1000));
  tick();
  setInterval(tick, 1000);
}
