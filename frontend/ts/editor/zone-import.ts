/** Zones from a GeoJSON file. One with the slug of a zone that is there already updates that zone. */

import { el } from "../shared/dom";
import { gettext, ngettext } from "../shared/i18n";
import type { Zone } from "../shared/types";
import { Dialog } from "./dialogs";
import { button } from "./fields";
import type { Store } from "./store";
import { upload } from "./uploads";

export async function importZones(store: Store, file: File): Promise<void> {
  const dialog = new Dialog(file.name);
  const floor = JSON.stringify(store.drawing.floor);
  const found = await upload<{ zones: Zone[]; notes: string[] }>(dialog, "geojson", file, { floor });
  if (!found) return;
  const zones = new Map(store.drawing.zones.map((zone) => [zone.slug, zone]));
  const added = found.zones.filter((zone) => !zones.has(zone.slug)).length;
  const replaced = found.zones.flatMap((zone) => zones.get(zone.slug)?.name ?? []);
  for (const zone of found.zones) zones.set(zone.slug, { ...zones.get(zone.slug), ...zone });
  const use = () => {
    store.commit({ ...store.drawing, zones: [...zones.values()] }, []);
    dialog.close();
  };
  dialog.show(
    [
      added > 0 && el("p", {}, ngettext("%(count)s zone will be added.", "%(count)s zones will be added.", added)),
      replaced.length > 0 &&
        el("p", {}, gettext("These take the file's outline and limits: %(names)s.", { names: replaced.join(", ") })),
      found.notes.length > 0 && el("ul", { class: "muted" }, ...found.notes.map((note) => el("li", {}, note))),
    ],
    [button([gettext("Use these zones")], use, { class: "primary" })],
  );
}
