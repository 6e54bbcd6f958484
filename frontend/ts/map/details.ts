/** The card that tells about whatever was clicked, and lets safety staff change a zone's limit. */

import { api, errorText, workshopApi } from "../shared/api";
import { el, find, icon, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { toSend } from "../shared/numbers";
import { describe } from "./descriptions";
import { pageLink } from "./links";
import { update } from "./rows";
import { type Scene, zoneStatus } from "./scene";

class LimitForm {
  private readonly input: HTMLInputElement;
  private readonly problem: HTMLElement;
  private readonly note: HTMLElement;
  private zone: string | null = null;
  private edited = false;

  constructor(private readonly form: HTMLFormElement) {
    this.input = find("input", HTMLInputElement, form);
    this.problem = find(".errorlist", HTMLElement, form);
    this.note = find("[data-overridden]", HTMLElement, form);
    this.input.oninput = () => {
      this.edited = true;
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      void this.save();
    };
  }

  /** Follows other people's changes until the user starts typing. */
  refresh(scene: Scene): void {
    const zone = scene.plan.zones.find(({ slug }) => scene.selected?.kind === "zone" && scene.selected.key === slug);
    if ((zone?.slug ?? null) !== this.zone) {
      this.zone = zone?.slug ?? null;
      this.edited = false;
      this.problem.textContent = "";
    }
    this.form.hidden = !zone;
    if (!zone) return;
    const stored = String(zone.max_people ?? "");
    if (stored === this.input.value) this.edited = false;
    else if (!this.edited) this.input.value = stored;
    this.note.hidden =
      !scene.snapshot || zoneStatus(scene, zone.slug).limit === zone.max_people || !zone.operations.length;
  }

  private async save(): Promise<void> {
    const button = find("button", HTMLButtonElement, this.form);
    const max_people = toSend(this.input.value);
    button.classList.add("busy");
    try {
      await api(workshopApi(`zones/${this.zone}/limits/`), { method: "PATCH", body: { max_people } });
      this.problem.textContent = "";
      toast(gettext("The limit is saved and applies now."));
    } catch (error) {
      // The message stands by its field, so its place in the workshop file is no help.
      this.problem.textContent = errorText(error).replace(/^zones\S+?max_people[:：]\s*/, "");
    } finally {
      button.classList.remove("busy");
    }
  }
}

export class Details {
  private readonly limit: LimitForm | null = null;
  private readonly parts: HTMLElement[];
  private opener: HTMLElement | null = null;

  constructor(
    private readonly card: HTMLElement,
    private readonly scene: Scene,
    private readonly live: boolean,
  ) {
    this.parts = ["h2", "[data-body]", "[data-links]"].map((selector) => find(selector, HTMLElement, card));
    const form = card.querySelector("form");
    if (form && live) this.limit = new LimitForm(form);
  }

  /** Takes the keyboard's focus when it opens, and gives it back when it closes. */
  shift(): void {
    const within = this.card.contains(document.activeElement);
    if (!within) this.opener = document.activeElement as HTMLElement | null;
    this.refresh();
    if (!this.card.hidden) this.card.focus();
    else if (within) this.opener?.focus();
  }

  refresh(): void {
    const { selected } = this.scene;
    const description = selected && describe(this.scene, selected);
    this.card.hidden = !description;
    this.limit?.refresh(this.scene);
    if (!description) return;
    const [title, body, actions] = this.parts;
    const { badges = [], facts, advice, links = [] } = description;
    update(title, description.title, () => [description.title]);
    update(body, [facts, advice, badges.map((badge) => (badge ? badge.textContent : ""))], () => [
      el("div", { class: "row" }, ...badges),
      el(
        "dl",
        { class: "facts" },
        ...facts.flatMap((fact) => (fact ? [el("dt", {}, fact[0]), el("dd", {}, fact[1])] : [])),
      ),
      advice && el("div", { class: "notice warning small" }, icon("info"), el("div", {}, advice)),
    ]);
    update(actions, [selected, links], () =>
      this.live ? links.map((link) => link && pageLink(link[0], selected.key, link[1], link[2])) : [],
    );
  }
}
