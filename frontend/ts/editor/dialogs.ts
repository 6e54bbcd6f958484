/** Modal questions. */

import { errorText } from "../shared/api";
import { type Child, el, fill, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { button } from "./fields";

export class Dialog {
  readonly element: HTMLDialogElement;
  private readonly body = el("div", { class: "stack" });
  private readonly problem = el("div", { role: "alert" });
  private readonly actions = el("div", { class: "actions" });
  private readonly closing = new AbortController();

  constructor(title: string, className = "") {
    this.element = el(
      "dialog",
      { class: `editor-dialog ${className}`, "aria-label": title },
      el("h2", {}, title),
      this.body,
      this.problem,
      this.actions,
    );
    this.element.addEventListener("close", () => {
      this.closing.abort();
      this.element.remove();
    });
    document.body.append(this.element);
    this.show([]);
    this.element.showModal();
  }

  /** Aborts a request once the dialog is closed. */
  get signal(): AbortSignal {
    return this.closing.signal;
  }

  show(content: Child[], actions: HTMLElement[] = [], dismissal = gettext("Cancel")): void {
    fill(this.body, ...content);
    fill(
      this.actions,
      ...actions,
      button([dismissal], () => this.close()),
    );
  }

  close(): void {
    this.element.close();
  }

  fail(text: string): void {
    fill(this.problem, el("p", { class: "notice error" }, icon("warning"), el("span", {}, text)));
  }

  /** Shows that the work is under way, and why it failed if it does. */
  async during<T>(doing: string, work: () => Promise<T>): Promise<T | null> {
    fill(this.problem, el("p", { class: "loading" }, doing));
    const buttons = this.element.querySelectorAll<HTMLButtonElement>("button.primary");
    for (const each of buttons) each.disabled = true;
    try {
      const result = await work();
      fill(this.problem);
      return this.signal.aborted ? null : result;
    } catch (error) {
      this.fail(errorText(error));
      return null;
    } finally {
      for (const each of buttons) each.disabled = false;
    }
  }
}
