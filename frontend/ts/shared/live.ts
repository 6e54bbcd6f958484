/** The workshop's snapshots as they happen: one socket a page, which reconnects for ever. */

import type { Snapshot } from "./types";

export interface Listener {
  snapshot(snapshot: Snapshot): void;
  /** Nothing fresh has come since this Unix time. Called once for each outage. */
  lost?(since: number): void;
  /** The server no longer admits this page. */
  refused?(): void;
}

const STALE_MS = 3000;
/** A silent socket may be half dead without ever closing, so it is replaced after this long. */
const SILENT_MS = 10_000;
const HELD_UP_MS = 1500;
const LONGEST_RETRY_MS = 2000;
const REFUSED = 4403;

class Feed {
  readonly listeners = new Set<Listener>();
  latest: Snapshot | null = null;
  lostSince: number | null = null;
  private socket: WebSocket | null = null;
  private freshAt = performance.now();
  private openedAt = 0;
  private retryAt = 0;
  private watchedAt = performance.now();
  private excused = false;
  private failures = 0;
  private readonly startedUnix = Date.now() / 1000;

  constructor(private readonly url: string) {
    this.connect();
    setInterval(() => this.watch(), 250);
  }

  private connect(): void {
    const socket = new WebSocket(this.url);
    this.socket = socket;
    this.openedAt = performance.now();
    socket.onmessage = (event) => {
      socket.send("ack");
      this.receive(JSON.parse(event.data));
    };
    socket.onclose = (event) => {
      this.drop();
      if (event.code === REFUSED) this.tell((listener) => listener.refused?.());
    };
  }

  private receive(snapshot: Snapshot): void {
    if (snapshot.time === this.latest?.time) return;
    this.latest = snapshot;
    this.freshAt = performance.now();
    this.lostSince = null;
    this.failures = 0;
    this.tell((listener) => listener.snapshot(snapshot));
  }

  /** One listener's failure must not keep the alarm line, say, from hearing. */
  private tell(news: (listener: Listener) => void): void {
    for (const listener of this.listeners) {
      try {
        news(listener);
      } catch (error) {
        reportError(error);
      }
    }
  }

  private drop(): void {
    if (this.socket) {
      this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
      this.socket = null;
    }
    // The jitter keeps a site's screens from all returning at once after a restart.
    this.retryAt =
      performance.now() + Math.min(LONGEST_RETRY_MS, 250 * 2 ** this.failures++) * (0.5 + Math.random() / 2);
  }

  private watch(): void {
    const now = performance.now();
    // When the page itself was held up, snapshots are waiting behind this timer. They get one turn to come in.
    this.excused = !this.excused && now - this.watchedAt > HELD_UP_MS;
    this.watchedAt = now;
    if (this.excused) return;
    if (this.lostSince === null && now - this.freshAt > STALE_MS) {
      const since = this.latest?.time ?? this.startedUnix;
      this.lostSince = since;
      this.tell((listener) => listener.lost?.(since));
    }
    if (this.socket && now - Math.max(this.freshAt, this.openedAt) > SILENT_MS) this.drop();
    if (!this.socket && now >= this.retryAt) this.connect();
  }
}

// Every bundle on a page has its own copy of this module, so the feed is kept on the window.
const page = window as { twinFeed?: Feed };

function socketUrl(): string {
  return `${location.origin.replace(/^http/, "ws")}/ws/workshops/${document.body.dataset.workshop}/`;
}

/** Returns the function that unsubscribes. */
export function subscribe(listener: Listener): () => void {
  page.twinFeed ??= new Feed(socketUrl());
  const feed = page.twinFeed;
  feed.listeners.add(listener);
  if (feed.lostSince !== null) listener.lost?.(feed.lostSince);
  else if (feed.latest) listener.snapshot(feed.latest);
  return () => feed.listeners.delete(listener);
}
