/** The selection's properties and dimensions, to read and to type. */

import { type Child, el, icon } from "../shared/dom";
import { area, between, bounds, distance } from "../shared/geometry";
import { gettext, ngettext } from "../shared/i18n";
import type { Point } from "../shared/types";
import { duplicateSelection, removeSelection, renamed } from "./actions";
import { type Item, isList, itemAt, type Part, pointsOf, shift, transform, update, withPoints } from "./drawing";
import { ANGLE, button, COORDINATE, Fields, HEIGHT, LENGTH, type Range, sideBySide } from "./fields";
import { heading, minus, tilt, towards, turned } from "./shapes";
import type { Store } from "./store";
import { PART_WORDS, squareMetres } from "./words";

const MOST_LISTED_CORNERS = 60;
const KINDS: Partial<Record<Part, Record<string, string>>> = {
  machines: { machine: gettext("Machine"), bench: gettext("Bench"), rack: gettext("Rack") },
  workstations: { work: gettext("Work"), inspection: gettext("Inspection") },
};
const ADVICE: Partial<Record<Part, string>> = {
  floor: gettext("People are tracked only on the floor."),
  zones: gettext("One person more raises an alarm. Other rules are under Limits."),
  machines: gettext("The height tells what it hides from the cameras."),
  doors: gettext("Drawn along a wall, it opens that wall."),
  lines: gettext("The arrow points the way that counts as forward."),
  backdrop: gettext("Drag the picture to line it up with the rest."),
  hall_model: gettext("Drag the model into place. It shows on the 3D map, and plays no part in counting."),
};

export type Extras = Partial<Record<Part, () => HTMLElement>>;

export class Inspector {
  readonly fields = new Fields();
  private readonly part: Part | null;

  constructor(
    private readonly store: Store,
    private readonly extras: Extras,
    private readonly cornersOpen: boolean,
  ) {
    const [{ part }] = store.selection;
    this.part = store.selection.every((ref) => ref.part === part) ? part : null;
  }

  render(): Child[] {
    const { store, part } = this;
    const count = store.selection.length;
    const title = count === 1 && part ? PART_WORDS[part].one : ngettext("%(count)s thing", "%(count)s things", count);
    const close = button([icon("close")], () => store.select([]), {
      class: "quiet square",
      "aria-label": gettext("Deselect"),
    });
    return [
      el(
        "header",
        { class: "row spread" },
        el("h2", {}, icon(part ? PART_WORDS[part].symbol : "layers"), " ", title),
        close,
      ),
      ...this.properties(),
      part && ADVICE[part] && el("p", { class: "help" }, ADVICE[part]),
      el("h3", {}, gettext("Place and size")),
      ...this.dimensions(),
      this.actions(),
    ];
  }

  private get item(): Item {
    return itemAt(this.store.drawing, this.store.selection[0]);
  }

  private get points(): Point[] {
    return this.store.selection.flatMap((ref) => pointsOf(itemAt(this.store.drawing, ref)));
  }

  private change(change: (item: Item) => Item): void {
    this.store.commit(update(this.store.drawing, this.store.selection, change));
  }

  private move(move: (point: Point) => Point): void {
    this.store.commit(transform(this.store.drawing, this.store.selection, move));
  }

  /** Empty where the selected things differ. */
  private property(
    label: string,
    key: "height_m" | "thickness_m" | "max_people" | "rotation_deg" | "scale",
    range: Range,
  ): HTMLElement {
    const shared = () => {
      const values = new Set(this.store.selection.map((ref) => itemAt(this.store.drawing, ref)[key]));
      return values.size === 1 ? this.item[key] : null;
    };
    const set = (value: number | null) => this.change((item) => ({ ...item, [key]: value }));
    return this.fields.number(label, range, shared, set, key === "max_people" ? () => set(null) : undefined);
  }

  private properties(): Child[] {
    const { store, fields, part, item } = this;
    const kinds = part && KINDS[part];
    const rename = (name: string) => this.change((each) => renamed(store, store.selection[0], each, name));
    const height = () => this.property(gettext("Height (m)"), "height_m", HEIGHT);
    return [
      store.selection.length === 1 && item.name && fields.text(gettext("Name"), () => this.item.name ?? "", rename),
      kinds &&
        fields.choice(
          gettext("Kind"),
          kinds,
          () => this.item.kind ?? "",
          (kind) => this.change((each) => ({ ...each, kind })),
        ),
      part === "zones" &&
        this.property(gettext("Most people allowed"), "max_people", { min: 0, max: 100_000, whole: true }),
      part === "machines" && height(),
      part === "walls" &&
        sideBySide(height(), this.property(gettext("Thickness (m)"), "thickness_m", { min: 0.01, max: 10 })),
      part === "hall_model" &&
        sideBySide(
          this.property(gettext("Angle (°)"), "rotation_deg", ANGLE),
          this.property(gettext("Scale"), "scale", { min: 0.001, max: 1000 }),
        ),
    ];
  }

  private dimensions(): Child[] {
    const { store, fields, item } = this;
    const single = store.selection.length === 1;
    const corner = () => (single && !item.polygon ? this.points[0] : bounds(this.points).min);
    const place = (label: string, axis: number) =>
      fields.number(
        label,
        COORDINATE,
        () => corner()[axis],
        (value) => {
          store.commit(shift(store.drawing, store.selection, minus(corner().with(axis, value) as Point, corner())));
        },
      );
    return [
      sideBySide(place(gettext("X (m)"), 0), place(gettext("Y (m)"), 1)),
      single && item.start && this.lengthAndAngle(),
      single && item.polygon && sideBySide(this.extent(gettext("Width (m)"), 0), this.extent(gettext("Depth (m)"), 1)),
      (single ? item.polygon : !store.selection.some(({ part }) => part === "backdrop" || part === "hall_model")) &&
        this.turning(),
      single && item.polygon && this.corners(item.polygon.length),
    ];
  }

  private lengthAndAngle(): HTMLElement {
    const length = () => distance(this.points[0], this.points[1]);
    const angle = () => heading(this.points[0], this.points[1]);
    const set = (metres: number, degrees: number) =>
      this.change((item) => withPoints(item, [this.points[0], towards(this.points[0], metres, degrees)]));
    return sideBySide(
      this.fields.number(gettext("Length (m)"), LENGTH, length, (value) => set(value, angle())),
      this.fields.number(
        gettext("Angle (°)"),
        ANGLE,
        () => Math.round(angle() * 10) / 10,
        (value) => set(length(), value),
      ),
    );
  }

  private extent(label: string, axis: number): HTMLElement {
    const squared = () => bounds(this.points.map((point) => turned(point, -tilt(this.points))));
    const size = () => squared().max[axis] - squared().min[axis];
    return this.fields.number(
      label,
      LENGTH,
      () => Math.round(size() * 100) / 100,
      (wanted) => {
        const [degrees, from, factor] = [tilt(this.points), squared().min[axis], wanted / (size() || 1)];
        this.move((point) => {
          const square = turned(point, -degrees);
          return turned(square.with(axis, from + (square[axis] - from) * factor) as Point, degrees);
        });
      },
    );
  }

  private turning(): HTMLElement {
    const field = this.fields.number(
      gettext("Turn by (°)"),
      ANGLE,
      () => null,
      (degrees) => {
        const { min, max } = bounds(this.points);
        this.move((point) => turned(point, degrees, between(min, max)));
        (field.lastChild as HTMLInputElement).value = "";
      },
      () => {},
    );
    if (this.store.selection.length > 1) return sideBySide(field);
    const size = el("strong");
    this.fields.follow(() => size.replaceChildren(squareMetres(area(this.points))));
    return sideBySide(field, el("p", { class: "editor-fact" }, el("span", {}, gettext("Area")), size));
  }

  private corners(count: number): Child {
    if (count > MOST_LISTED_CORNERS) return null;
    const reshape = (points: Point[]) => this.change((item) => withPoints(item, points));
    const rows = this.points.map((_, at) => {
      const number = at + 1;
      const coordinate = (label: string, axis: number) =>
        this.fields.number(
          label,
          COORDINATE,
          () => this.points[at][axis],
          (value) => reshape(this.points.with(at, this.points[at].with(axis, value) as Point)),
        );
      const add = () =>
        reshape(this.points.toSpliced(number, 0, between(this.points[at], this.points[number % count])));
      const small = (label: string) => ({ class: "quiet small square", "aria-label": label, title: label });
      const remove = button(
        [icon("minus")],
        () => reshape(this.points.toSpliced(at, 1)),
        small(gettext("Remove corner %(number)s", { number })),
      );
      remove.disabled = count <= 3;
      return el(
        "li",
        {},
        coordinate(gettext("X of corner %(number)s", { number }), 0),
        coordinate(gettext("Y of corner %(number)s", { number }), 1),
        button([icon("plus")], add, small(gettext("Add a corner after corner %(number)s", { number }))),
        remove,
      );
    });
    const summary = el("summary", {}, ngettext("%(count)s corner", "%(count)s corners", count));
    return el("details", { class: "editor-corners", open: this.cornersOpen }, summary, el("ol", {}, ...rows));
  }

  private actions(): HTMLElement {
    const { store, part } = this;
    const reverse = () => this.change((item) => withPoints(item, pointsOf(item).toReversed()));
    return el(
      "div",
      { class: "actions" },
      part && this.extras[part]?.(),
      part === "lines" && button([icon("refresh"), gettext("Reverse")], reverse),
      (!part || isList(part)) && button([icon("copy"), gettext("Duplicate")], () => duplicateSelection(store, [1, -1])),
      part !== "floor" && button([icon("trash"), gettext("Delete")], () => removeSelection(store), { class: "danger" }),
    );
  }
}
