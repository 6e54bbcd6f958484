/** Adding, naming, copying and removing things. */

import { toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import type { Point } from "../shared/types";
import {
  append,
  type Drawing,
  type Item,
  isList,
  itemAt,
  items,
  LISTS,
  type Part,
  type Ref,
  shift,
  update,
} from "./drawing";
import type { Store } from "./store";
import { PART_WORDS } from "./words";

const STEMS: Partial<Record<Part, string>> = {
  zones: "zone",
  machines: "machine",
  workstations: "workstation",
  doors: "door",
  lines: "line",
};
const DEFAULTS: Partial<Record<Part, Item>> = {
  walls: { height_m: 3, thickness_m: 0.2 },
  machines: { height_m: 1.5, kind: "machine" },
  workstations: { kind: "work" },
  zones: { max_people: null },
};

/** Those of things just removed count too, or a new zone would inherit the history and limits of an old one. */
function takenSlugs(store: Store, drawing: Drawing, part: Part): Set<string | undefined> {
  return new Set([store.saved, drawing].flatMap((each) => items(each, part).map((item) => item.slug)));
}

/** Adds things, with the next free slugs and, where they have none, numbered names. */
export function withNew(store: Store, drawing: Drawing, part: Part, shapes: Item[]): [Drawing, Ref[]] {
  const stem = STEMS[part];
  const taken = takenSlugs(store, drawing, part);
  let number = items(drawing, part).length;
  const added = shapes.map((shape) => {
    if (!stem) return { ...DEFAULTS[part], ...shape };
    do number += 1;
    while (taken.has(`${stem}-${number}`));
    const name = shape.name ?? gettext("%(thing)s %(number)s", { thing: PART_WORDS[part].one, number });
    return { ...DEFAULTS[part], ...shape, name, slug: `${stem}-${number}` };
  });
  return append(drawing, part, added);
}

/** Until a thing is saved its slug follows its name. After that, history and other systems know it by its slug. */
export function renamed(store: Store, { part }: Ref, item: Item, name: string): Item {
  const words = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = (words.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 50);
  const isNew = items(store.saved, part).every((each) => each.slug !== item.slug);
  const follows = isNew && /[a-z]/.test(slug) && !takenSlugs(store, store.drawing, part).has(slug);
  return { ...item, name, slug: follows ? slug : item.slug };
}

export function removeSelection(store: Store): void {
  const refs = store.selection.filter(({ part }) => part !== "floor");
  if (refs.length)
    store.commit(
      update(store.drawing, refs, () => null),
      [],
    );
  else if (store.selection.length)
    toast(gettext("A workshop needs a floor. Move its corners, or draw a new one."), "info");
}

export function duplicateSelection(store: Store, offset: Point): void {
  let drawing = store.drawing;
  let copies: Ref[] = [];
  for (const part of LISTS) {
    const shapes = store.selection.filter((ref) => ref.part === part).map((ref) => itemAt(store.drawing, ref));
    if (!shapes.length) continue;
    const unnamed = shapes.map(({ name: _, ...shape }) => shape);
    const [next, refs] = withNew(store, drawing, part, unnamed);
    [drawing, copies] = [next, copies.concat(refs)];
  }
  if (store.selection.some(({ part }) => isList(part))) store.commit(shift(drawing, copies, offset), copies);
}
