/** This page's talk with one rig. While it has control, every call also tells the rig that it is still there. */

import { ApiError, api, csrfToken, errorText, workshopApi } from "../shared/api";
import { toast } from "../shared/dom";
import type { RigState } from "./types";

const IN_CONTROL_MS = 250;
const WATCHING_MS = 700;

export class Session {
  readonly url: string;
  key: string | null = null;
  /** Control lapsed, and has not been taken again. */
  lost = false;
  private asked = 0;
  private shown = 0;

  /** `show` is given the cause in place of the state when the server does not answer. */
  constructor(
    rig: string,
    private readonly show: (state: RigState | string) => void,
  ) {
    this.url = workshopApi(`rigs/${rig}/`);
    addEventListener("pagehide", () => this.leave());
  }

  async follow(): Promise<void> {
    for (;;) {
      const { key } = this;
      try {
        await (key ? this.call("panel/", { command: "keep", panel: key }) : this.call(""));
      } catch (error) {
        if (key && error instanceof ApiError && error.status >= 400 && error.status < 500) this.lose(key);
        else this.show(errorText(error));
      }
      await new Promise((resume) => setTimeout(resume, this.key ? IN_CONTROL_MS : WATCHING_MS));
    }
  }

  /** Whether the rig took it. If not, the operator is told why. */
  async command(command: string, fields: object = {}): Promise<boolean> {
    const panel = this.key;
    if (command === "release") this.key = null;
    return this.told(this.call("panel/", { command, panel, ...fields }, command === "take"));
  }

  halt(abort: boolean): Promise<boolean> {
    return this.told(this.call("halt/", { abort }));
  }

  private async call(path: string, body?: object, taking = false): Promise<void> {
    const turn = ++this.asked;
    const state = await api<RigState>(this.url + path, { body, signal: AbortSignal.timeout(10_000) });
    if (taking) [this.key, this.lost] = [state.panel ?? null, false];
    if (turn < this.shown) return;
    this.shown = turn;
    this.show(state);
  }

  private async told(call: Promise<void>): Promise<boolean> {
    try {
      await call;
      return true;
    } catch (error) {
      toast(errorText(error), "error");
      return false;
    }
  }

  private lose(key: string): void {
    if (this.key !== key) return;
    this.key = null;
    this.lost = true;
  }

  private leave(): void {
    if (!this.key) return;
    const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
    const body = JSON.stringify({ command: "release", panel: this.key });
    this.key = null;
    void fetch(`${this.url}panel/`, { method: "POST", headers, body, keepalive: true }).catch(() => {});
  }
}
