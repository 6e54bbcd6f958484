/** What a screen needs to run unattended: it stays awake, hides its controls, and reloads once a day. */

const IDLE_MS = 8000;
const CHECK_MS = 10 * 60_000;
const RELOAD_MS = 24 * 3600_000;

let idleTimer = 0;
function wake(): void {
  document.body.classList.remove("idle");
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => document.body.classList.add("idle"), IDLE_MS);
}
for (const type of ["pointermove", "pointerdown", "keydown"]) document.addEventListener(type, wake);
wake();

/** Browsers grant the lock only over HTTPS, and drop it whenever the page is hidden. */
const stayAwake = () => void navigator.wakeLock?.request().catch(() => null);
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

document.querySelector("[data-fullscreen]")?.addEventListener("click", () => {
  void (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
});

/**
 * Reloading brings in an upgrade and renews the display's cookie. It waits for a calm moment and for a server that
 * answers, because a browser's own error page would never try again. Leaving full screen would need a person to undo.
 */
async function renew(): Promise<void> {
  if (performance.now() < RELOAD_MS) return;
  const response = await fetch(location.href, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
  const calm = document.querySelector('[data-part="alarms"].ok') && document.body.classList.contains("idle");
  if (response?.ok && !response.redirected && calm && !document.fullscreenElement) location.reload();
}
setInterval(renew, CHECK_MS);

export {};
