/** Finding and making elements. Text always goes in as text. */

type Attributes = Record<string, string | number | boolean | null | undefined>;
export type Child = Node | string | null | undefined | false;

const TOAST_MS = 6000;

export function find<T extends Element>(selector: string, type: new () => T, root: ParentNode = document): T {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${selector}`);
  return found;
}

/** An attribute that is true is set bare; one that is false or null is left out. */
export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** Replaces an element's children, leaving out those that are empty. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function icon(name: string): HTMLElement {
  return el("span", { class: `icon icon-${name}`, "aria-hidden": "true" });
}

export function badge(tone: string, symbol: string, text: string): HTMLElement {
  return el("span", { class: `badge ${tone}` }, icon(symbol), text);
}

export function toast(text: string, tone: "success" | "error" | "warning" | "info" = "success"): void {
  const symbol = { success: "ok", error: "warning", warning: "warning", info: "info" }[tone];
  const notice = el("p", { class: `notice ${tone}` }, icon(symbol), el("span", {}, text));
  const shelf = find("#toasts", HTMLElement);
  if (shelf.lastChild?.textContent === text) shelf.lastChild.remove();
  shelf.append(notice);
  setTimeout(() => notice.remove(), TOAST_MS);
}

/** The value that a template gave with `json_script`. */
export function readJson<T>(id: string): T {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}
