/** The stylesheet's notice and figure, made by script. */

import { el, icon } from "./dom";

export function notice(tone: "success" | "warning" | "error" | "info", text: string): HTMLElement {
  return el("div", { class: `notice ${tone}` }, icon(tone === "success" ? "ok" : tone), el("div", {}, text));
}

export function stat(label: string, value: string, note: string, tone = ""): HTMLElement {
  return el("div", { class: `stat ${tone}` }, el("span", {}, label), el("strong", {}, value), el("small", {}, note));
}
