/** Every camera's picture with its health. Only those on the screen are fetched. */

import { lostText, refusedText } from "../map/live-source";
import { update } from "../map/rows";
import { find } from "../shared/dom";
import { subscribe } from "../shared/live";
import { watchPicture } from "../shared/pictures";
import { cameraBadge, disagreesBadge, stateBadge } from "../shared/states";
import type { Snapshot } from "../shared/types";

/** The wall as a whole asks for no more than this many pictures a second. */
const PICTURES_PER_S = 16;
const FASTEST_MS = 200;

const tiles = [...document.querySelectorAll<HTMLElement>(".camera-tile")];
const notice = find("#camera-wall-lost", HTMLElement);
const dialog = find("#camera-wall-large", HTMLDialogElement);

for (const tile of tiles) {
  const { camera = "", name = "" } = tile.dataset;
  watchPicture(
    find(".picture", HTMLElement, tile),
    camera,
    Math.max(FASTEST_MS, (1000 * Math.min(24, tiles.length)) / PICTURES_PER_S),
  );
  find(".camera-caption button", HTMLButtonElement, tile).onclick = () => {
    find("h2", HTMLElement, dialog).textContent = name;
    dialog.onclose = watchPicture(find(".picture", HTMLElement, dialog), camera, FASTEST_MS);
    dialog.showModal();
  };
}

function show(cameras: Snapshot["cameras"], problem = ""): void {
  notice.hidden = !problem;
  update(find("div", HTMLElement, notice), problem, () => [problem]);
  for (const tile of tiles) {
    const health = cameras?.[tile.dataset.camera ?? ""];
    update(find("[data-health]", HTMLElement, tile), [health?.status, health?.disagrees], () => {
      tile.dataset.status = health?.status ?? "unknown";
      return [health?.disagrees && disagreesBadge(), health ? cameraBadge(health.status) : stateBadge("unknown")];
    });
  }
}

let refused = false;
subscribe({
  snapshot({ cameras }) {
    refused = false;
    show(cameras);
  },
  lost: (since) => show({}, refused ? refusedText() : lostText(since)),
  refused() {
    refused = true;
    show({}, refusedText());
  },
});
