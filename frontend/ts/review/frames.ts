/** The pictures of one item: its own, its neighbours in time, and its task's overlay. */

import { el, fill } from "../shared/dom";
import { clamp } from "../shared/geometry";
import { gettext, language } from "../shared/i18n";
import type { Item } from "./types";

const MOST_LOADED = 24;
const loaded = new Map<string, HTMLImageElement>();
const signed = new Intl.NumberFormat(language, { signDisplay: "always", maximumFractionDigits: 1 });

/** The same element for the same address, so that one asked for ahead is ready when its turn comes. */
export function picture(url: string): HTMLImageElement {
  const image = loaded.get(url) ?? el("img", { src: url });
  loaded.delete(url);
  loaded.set(url, image);
  if (loaded.size > MOST_LOADED) loaded.delete(loaded.keys().next().value as string);
  image.decode().catch(() => loaded.delete(url));
  return image;
}

export const isReady = (image: HTMLImageElement | null): image is HTMLImageElement =>
  Boolean(image?.complete && image.naturalWidth);

export class Frames {
  readonly own: HTMLImageElement;
  readonly overlay: HTMLImageElement | null;
  private readonly all: { after_s: number; image: HTMLImageElement }[];
  private readonly home: number;
  private at: number;

  constructor(
    { sample, overlay }: Item,
    private readonly strip: HTMLElement,
    private readonly changed: () => void,
  ) {
    this.own = picture(sample.picture);
    this.overlay = overlay && picture(overlay[0]);
    const neighbours = sample.neighbours.map((each) => ({ after_s: each.after_s, image: picture(each.picture) }));
    this.all = [{ after_s: 0, image: this.own }, ...neighbours].sort((a, b) => a.after_s - b.after_s);
    this.at = this.home = this.all.findIndex((frame) => frame.image === this.own);
    for (const image of [this.overlay, ...this.all.map((frame) => frame.image)]) {
      image?.addEventListener("load", changed, { once: true });
    }
    strip.hidden = this.all.length < 2;
    fill(strip, ...this.all.map((frame, index) => this.button(frame.after_s, index)));
    this.show(this.home);
  }

  get shown(): HTMLImageElement {
    return this.all[this.at].image;
  }

  get away(): boolean {
    return this.at !== this.home;
  }

  step(by: number): void {
    this.show(clamp(this.at + by, 0, this.all.length - 1));
  }

  comeBack(): void {
    if (this.away) this.show(this.home);
  }

  private show(index: number): void {
    const moved = index !== this.at;
    this.at = index;
    for (const [i, button] of [...this.strip.children].entries()) button.ariaPressed = String(i === index);
    if (moved) this.changed();
  }

  private button(after_s: number, index: number): HTMLElement {
    const offset = gettext("%(seconds)s s", { seconds: signed.format(after_s) });
    const button = el("button", { type: "button" }, index === this.home ? gettext("This frame") : offset);
    button.addEventListener("click", () => this.show(index));
    return button;
  }
}
