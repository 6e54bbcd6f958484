import { type Step, WalkMap } from "../cameras/walk-map";
import { showLive, showPanel, type WalkState } from "../cameras/walk-panel";
import { api, type Call, errorText, loadPlan, workshopApi } from "../shared/api";
import { find, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { subscribe } from "../shared/live";

const EVERY_MS = 700;
const canvas = find("#walk-map", HTMLCanvasElement);
const address = workshopApi(`zones/${canvas.dataset.zone}/walk-test/`);
let map: WalkMap | null = null;
let step: Step | undefined;
let live = true;
let answering = true;
let commands = 0;

function show(state: WalkState): void {
  const before = step?.state;
  step = state.test?.steps.find(({ running }) => running);
  if (step?.state === "lost" && before !== "lost" && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(400);
  map?.setSteps(state.test?.steps ?? []);
  showPanel(state);
  showLive(step, live && answering);
}

async function command(path: string, call: Call): Promise<void> {
  commands++;
  try {
    show(await api<WalkState>(address + path, call));
  } catch (error) {
    toast(errorText(error), "error");
  }
  commands++;
}

function onClick(selector: string, act: (button: HTMLElement) => unknown): void {
  for (const button of document.querySelectorAll<HTMLElement>(selector)) button.onclick = () => act(button);
}

onClick("[data-pose]", async ({ dataset }) => {
  await command("steps/", { body: { pose: dataset.pose } });
  scrollTo(0, 0); // on a phone, the steps are below the map
  // A phone that goes to sleep shows nothing. Browsers allow this only over HTTPS.
  await navigator.wakeLock?.request("screen").catch(() => null);
});
onClick("#stop", () => command("stop/", { method: "POST" }));
onClick(
  "#restart",
  () => confirm(gettext("Throw away this test and start again?")) && command("", { method: "DELETE" }),
);
onClick(
  "#withdraw",
  () => confirm(gettext("Mark this zone as unverified?")) && command("sign-off/", { method: "DELETE" }),
);
document.querySelector("#sign-form")?.addEventListener("submit", (event) => {
  event.preventDefault();
  void command("sign-off/", { body: { note: find("#note", HTMLTextAreaElement).value } });
});

subscribe({
  snapshot({ people }) {
    live = true;
    map?.setPeople(people);
  },
  lost() {
    live = false;
    map?.setPeople([]);
  },
});

for (;;) {
  try {
    const before = commands;
    const state = await api<WalkState>(address, { signal: AbortSignal.timeout(10_000) });
    if (!map) {
      const { plan } = await loadPlan();
      const zone = plan.zones.find(({ slug }) => slug === canvas.dataset.zone);
      map = new WalkMap(canvas, plan, zone?.polygon ?? plan.floor, state.reach_m);
    }
    answering = true;
    // An answer that crossed with a button's own is older than that one.
    if (commands === before) show(state);
  } catch {
    answering = false;
    showLive(step, false);
  }
  await new Promise((resume) => setTimeout(resume, EVERY_MS));
}
