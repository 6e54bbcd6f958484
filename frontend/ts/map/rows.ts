/** Elements that follow snapshots without being replaced, so that focus and a press under way survive. */

import { type Child, fill } from "../shared/dom";

const shown = new WeakMap<Element, string>();

/** Refills an element only when `facts` differ from last time. */
export function update(element: Element, facts: unknown, content: () => Child[]): void {
  const signature = JSON.stringify(facts);
  if (shown.get(element) === signature) return;
  shown.set(element, signature);
  fill(element, ...content());
}

/** A list with one lasting element for each key. */
export class Rows<T> {
  private elements = new Map<string, HTMLElement>();

  constructor(
    private readonly list: Element,
    private readonly keyOf: (item: T) => string,
    private readonly make: (item: T) => HTMLElement,
    private readonly refresh: (row: HTMLElement, item: T) => void,
  ) {}

  show(items: T[]): void {
    const focused = document.activeElement as HTMLElement | null;
    const kept = new Map<string, HTMLElement>();
    for (const item of items) {
      const row = this.elements.get(this.keyOf(item)) ?? this.make(item);
      this.refresh(row, item);
      kept.set(this.keyOf(item), row);
    }
    for (const [key, row] of this.elements) if (!kept.has(key)) row.remove();
    let next = this.list.firstElementChild;
    for (const row of kept.values()) {
      if (row === next) next = row.nextElementSibling;
      else this.list.insertBefore(row, next);
    }
    this.elements = kept;
    if (document.activeElement !== focused) focused?.focus({ preventScroll: true });
  }
}
