/** Keeps an unfinished answer on the server. What has not reached it yet waits in this tab's storage. */

import { ApiError, api, csrfToken, workshopApi } from "../shared/api";
import type { Answer } from "./types";

const PAUSE_MS = 500;
const RETRY_MS = 5000;

export type Saving = "idle" | "saving" | "saved" | "offline";

export class Drafts {
  private readonly url: string;
  private unsent: Answer | null = null;
  private timer = 0;
  private sending: Promise<void> = Promise.resolve();

  constructor(
    item: number,
    private readonly report: (state: Saving) => void,
    private readonly refused: (error: ApiError) => void,
  ) {
    this.url = workshopApi(`review-items/${item}/draft/`);
  }

  /** What this tab had not sent when it was last closed or reloaded. */
  get stranded(): Answer | null {
    return JSON.parse(sessionStorage.getItem(this.url) ?? "null");
  }

  keep(answer: Answer): void {
    this.unsent = answer;
    sessionStorage.setItem(this.url, JSON.stringify(answer));
    this.report("saving");
    this.sendIn(PAUSE_MS);
  }

  /** One at a time, so that an older draft never lands after a newer one. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.sending = this.sending.then(() => this.send());
    return this.sending;
  }

  /** Waits for a draft that is on its way, and sends no more by itself. */
  pause(): Promise<void> {
    clearTimeout(this.timer);
    return this.sending;
  }

  forget(): void {
    clearTimeout(this.timer);
    this.unsent = null;
    sessionStorage.removeItem(this.url);
  }

  /** For a page that is closing: the browser finishes the call by itself. */
  sendAtExit(): void {
    if (this.unsent) callAtExit(this.url, "PUT", this.unsent);
  }

  private sendIn(delay_ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), delay_ms);
  }

  private async send(): Promise<void> {
    const answer = this.unsent;
    if (!answer) return;
    try {
      await api(this.url, { method: "PUT", body: answer });
      if (this.unsent !== answer) return;
      this.forget();
      this.report("saved");
    } catch (error) {
      if (this.unsent !== answer) return;
      this.report("offline");
      if (error instanceof ApiError && error.status && error.status < 500) this.refused(error);
      else this.sendIn(RETRY_MS);
    }
  }
}

export function callAtExit(url: string, method: string, body?: unknown): void {
  const headers = { "X-CSRFToken": csrfToken(), "Content-Type": "application/json" };
  fetch(url, { method, headers, body: JSON.stringify(body), keepalive: true }).catch(() => {});
}
