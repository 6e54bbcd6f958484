/** Keeps the live board up to date, and says so when it cannot. */

import { request } from "../shared/api";
import { find } from "../shared/dom";

const EVERY_MS = 700;
const PATIENCE_MS = 8000;

export async function fetchPage(url: string): Promise<Document | null> {
  const response = await request(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.redirected) location.reload(); // signed out
  return response.status === 204 ? null : new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Pictures are fetched first, so that a verdict never shows beside the picture of the part before. */
function preload(fresh: Element): Promise<unknown> {
  const loads = [...fresh.querySelectorAll("image, img")].map((picture) => {
    const image = new Image();
    image.src = picture.getAttribute("href") ?? picture.getAttribute("src") ?? "";
    return image.decode();
  });
  return Promise.race([Promise.allSettled(loads), new Promise((resume) => setTimeout(resume, PATIENCE_MS))]);
}

export async function followBoard(first: HTMLElement): Promise<void> {
  const lost = find("#board-lost", HTMLElement);
  for (let board = first; ; ) {
    await new Promise((resume) => setTimeout(resume, EVERY_MS));
    if (document.hidden) continue;
    try {
      const fresh = (await fetchPage(board.dataset.poll ?? ""))?.getElementById("board");
      if (fresh) {
        await preload(fresh);
        const focused = document.activeElement?.id;
        board.replaceWith(fresh);
        board = fresh;
        if (focused) board.querySelector<HTMLElement>(`#${CSS.escape(focused)}`)?.focus({ preventScroll: true });
      }
      lost.hidden = true;
    } catch {
      lost.hidden = false;
    }
    board.classList.toggle("quality-stale", !lost.hidden);
  }
}
