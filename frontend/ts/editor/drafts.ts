/** Unsaved work is kept in the browser, and comes back after a crash, a reload or being signed out. */

import { api, workshopApi } from "../shared/api";
import type { PlanDocument } from "../shared/types";
import { type Drawing, drawingOf } from "./drawing";
import type { Store } from "./store";

interface Draft {
  version: number;
  changes: Partial<Drawing>;
}

/** The draft goes on top of the version that it was made from, so that saving it still merges with later ones. */
export async function restoreDraft(store: Store, key: string): Promise<boolean> {
  const draft = read(key);
  if (!draft) return false;
  if (draft.version !== store.version) {
    const base = await api<PlanDocument>(workshopApi(`drawing/?version=${draft.version}`));
    store.restart(drawingOf(base.plan), draft.version);
  }
  store.commit({ ...store.drawing, ...draft.changes });
  return true;
}

export function keepDraft(store: Store, key: string): void {
  let kept = [store.settled, store.saved];
  store.onChange(() => {
    if (kept[0] === store.settled && kept[1] === store.saved) return;
    kept = [store.settled, store.saved];
    try {
      localStorage.removeItem(key);
      if (store.unsaved) localStorage.setItem(key, JSON.stringify({ version: store.version, changes: store.changes }));
    } catch {
      // Storage is full or switched off. The question on leaving still guards the work.
    }
  });
  window.addEventListener("beforeunload", (event) => {
    if (store.unsaved) event.preventDefault();
  });
}

function read(key: string): Draft | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}
