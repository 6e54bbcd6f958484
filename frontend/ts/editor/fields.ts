/** Inputs that follow the drawing. They are updated in place, since rebuilding them would take the focus away. */

import { el } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { parseNumber } from "../shared/numbers";
import { toMillimetre } from "./drawing";

export interface Range {
  min: number;
  max: number;
  whole?: boolean;
}

export const COORDINATE: Range = { min: -1e7, max: 1e7 };
export const LENGTH: Range = { min: 0.01, max: 5000 };
export const HEIGHT: Range = { min: 0.1, max: 100 };
export const ANGLE: Range = { min: -360, max: 360 };

export function numberInput(attributes: Record<string, string> = {}): HTMLInputElement {
  const input = el("input", { type: "text", inputmode: "decimal", autocomplete: "off", ...attributes });
  input.addEventListener("input", () => input.setCustomValidity(""));
  return input;
}

/** Null, with the reason shown at the input, unless it holds a number in the range. */
export function readNumber(input: HTMLInputElement, { min, max, whole }: Range): number | null {
  const value = parseNumber(input.value);
  const good = value >= min && value <= max && (!whole || Number.isInteger(value));
  const reason = whole
    ? gettext("Enter a whole number from %(min)s to %(max)s.", { min, max })
    : gettext("Enter a number from %(min)s to %(max)s, such as 2.5.", { min, max });
  input.setCustomValidity(good ? "" : reason);
  if (good) return value;
  input.reportValidity();
  return null;
}

export const labelled = (label: string, control: HTMLElement): HTMLElement =>
  el("label", { class: "field" }, el("span", {}, label), control);

export const sideBySide = (...fields: HTMLElement[]): HTMLElement => el("div", { class: "editor-pair" }, ...fields);

export function choice(options: Record<string, string>, attributes: Record<string, string> = {}): HTMLSelectElement {
  return el("select", attributes, ...Object.entries(options).map(([value, text]) => el("option", { value }, text)));
}

export function button(
  content: (Node | string)[],
  act: () => void,
  attributes: Record<string, string> = {},
): HTMLButtonElement {
  const element = el("button", { type: "button", ...attributes }, ...content);
  element.addEventListener("click", act);
  return element;
}

export class Fields {
  private readonly syncs: (() => void)[] = [];

  sync(): void {
    for (const sync of this.syncs) sync();
  }

  follow(sync: () => void): void {
    this.syncs.push(sync);
    sync();
  }

  /** With `clear`, the field may be left empty. */
  number(
    label: string,
    range: Range,
    get: () => number | null | undefined,
    set: (value: number) => void,
    clear?: () => void,
  ): HTMLElement {
    const input = numberInput();
    this.bind(
      input,
      () => String(typeof get() === "number" ? toMillimetre(get() as number) : ""),
      () => {
        if (clear && !input.value.trim()) return clear();
        const value = readNumber(input, range);
        if (value !== null) set(value);
      },
    );
    return labelled(label, input);
  }

  text(label: string, get: () => string, set: (value: string) => void): HTMLElement {
    const input = el("input", { type: "text", maxlength: 100, autocomplete: "off" });
    this.bind(input, get, () => {
      input.value = input.value.replace(/[\s\p{Cc}]+/gu, " ").trim() || get();
      if (input.value !== get()) set(input.value);
    });
    return labelled(label, input);
  }

  choice(label: string, options: Record<string, string>, get: () => string, set: (value: string) => void): HTMLElement {
    const select = choice(options);
    this.bind(select, get, () => set(select.value));
    return labelled(label, select);
  }

  private bind(control: HTMLInputElement | HTMLSelectElement, get: () => string, changed: () => void): void {
    let shown: string | null = null;
    control.addEventListener("change", changed);
    this.follow(() => {
      if (get() === shown) return; // what is half typed stays
      shown = control.value = get();
      control.setCustomValidity("");
    });
  }
}
