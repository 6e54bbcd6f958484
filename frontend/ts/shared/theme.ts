/** The stylesheet's colours, for canvases, and the switch between light and dark. */

import { remember } from "./cookies";

const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const resolved = new Map<string, string>();

export function isDark(): boolean {
  return root.dataset.theme ? root.dataset.theme === "dark" : systemDark.matches;
}

export function toggleTheme(): void {
  root.dataset.theme = isDark() ? "light" : "dark";
  remember("theme", root.dataset.theme);
}

export function onThemeChange(listener: () => void): void {
  new MutationObserver(listener).observe(root, { attributeFilter: ["data-theme"] });
  systemDark.addEventListener("change", listener);
}

/** The colour of a token such as "ok" or "floor" in the present theme. */
export function colour(token: string, alpha = 1): string {
  let channels = resolved.get(token);
  if (!channels) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${token})`;
    channels = (getComputedStyle(probe).color.match(/[\d.]+/g) ?? []).slice(0, 3).join(", ");
    probe.remove();
    resolved.set(token, channels);
  }
  return alpha === 1 ? `rgb(${channels})` : `rgba(${channels}, ${alpha})`;
}

onThemeChange(() => resolved.clear());
