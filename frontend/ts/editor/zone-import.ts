/** Zones from a GeoJSON file. One updates the zone that has its slug or, where the file gives none, its name. */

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
  const found = await upload<{ zones: Zone[]; notes: string[]; made_slugs: string[] }>(dialog, "geojson", file, {
    floor,
  });
  if (!found) return;
  const zones = new Map(store.drawing.zones.map((zone) => [zone.slug, zone]));
  const unmatched = new Set(store.drawing.zones);
  const replaced: string[] = [];
  for (const zone of found.zones) {
    const key = found.made_slugs.includes(zone.slug) ? "name" : "slug";
    const present = [...unmatched].find((each) => each[key] === zone[key]);
    let slug = present?.slug ?? zone.slug;
    for (let number = 2; !present && zones.has(slug); number++) slug = `${zone.slug.slice(0, 44)}-${number}`;
    zones.set(slug, { ...present, ...zone, slug });
    if (present && unmatched.delete(present)) replaced.push(present.name);
  }
  const added = found.zones.length - replaced.length;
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
