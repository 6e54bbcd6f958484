/** The form in which a procedure's steps and forbidden actions are written. */

import { api, errorText } from "../shared/api";
import { el, fill, find, icon, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { typed } from "../shared/numbers";
import { facts, type Recogniser, stationApi, tinted } from "./facts";

interface Step {
  action: string;
  optional: boolean;
  least_times: number;
  most_times: number;
  least_s: number | null;
  most_s: number | null;
}

export interface Procedure {
  follows: Recogniser;
  steps: Step[];
  forbidden: string[];
  longest_pause_s: number | null;
}

const LONGEST_S = 8 * 3600;
const MOST_TIMES = 999;
const ONCE = { optional: false, least_times: 1, most_times: 1, least_s: null, most_s: null };

/** Its number, once it has been marked as valid or not. */
function numberIn(input: HTMLInputElement, whole = false): number | null {
  const value = typed(input.value);
  const most = whole ? MOST_TIMES : LONGEST_S;
  const fits = value === null || (value > 0 && value <= most && (!whole || Number.isInteger(value)));
  const wanted = whole
    ? gettext("Enter a whole number from 1 to %(most)s.", { most })
    : gettext("Enter seconds above 0 and up to %(most)s, or nothing.", { most });
  input.setCustomValidity(fits ? "" : wanted);
  return value;
}

export class ProcedureForm {
  private readonly rows = find("#step-rows", HTMLElement);
  private readonly follows = find("[name=follows]", HTMLSelectElement);
  private readonly pause = find("#pause", HTMLInputElement);
  private changed = false;

  constructor(
    private readonly form: HTMLFormElement,
    procedure: Procedure,
  ) {
    const onlyGestures = !procedure.steps.length && facts.classes.gestures.length && !facts.classes.actions.length;
    this.follows.value = onlyGestures ? "gestures" : procedure.follows;
    this.pause.value = String(procedure.longest_pause_s ?? "");
    this.rows.dataset.empty = gettext("No steps yet.");
    this.show(procedure.steps);
    this.showForbidden(procedure.forbidden);
    this.follows.onchange = () => this.show(this.read().steps);
    form.oninput = () => this.touch();
    form.onsubmit = (event) => {
      event.preventDefault();
      void this.save();
    };
    addEventListener("beforeunload", (event) => this.changed && event.preventDefault());
  }

  private get names(): string[] {
    return facts.classes[this.follows.value as Recogniser];
  }

  private touch(): void {
    this.changed = true;
    this.read();
  }

  private read(): Procedure {
    const steps = [...this.rows.children].map((row): Step => {
      const field = (name: string) => find(`[name=${name}]`, HTMLInputElement, row);
      const least_times = numberIn(field("least_times"), true) ?? 1;
      return {
        action: find("select", HTMLSelectElement, row).value,
        optional: field("optional").checked,
        least_times,
        most_times: numberIn(field("most_times"), true) ?? least_times,
        least_s: numberIn(field("least_s")),
        most_s: numberIn(field("most_s")),
      };
    });
    const forbidden = [...this.form.querySelectorAll<HTMLInputElement>("[name=forbidden]:checked")];
    return {
      follows: this.follows.value as Recogniser,
      steps,
      forbidden: forbidden.map((box) => box.value),
      longest_pause_s: numberIn(this.pause),
    };
  }

  private show(steps: Step[]): void {
    const adders = this.names.map((action) => {
      const button = tinted(el("button", { type: "button", class: "small" }, icon("plus"), action), action);
      button.onclick = () => {
        this.rows.append(this.row({ action, ...ONCE }));
        this.touch();
      };
      return button;
    });
    const hint = adders.length
      ? gettext("Add a step:")
      : gettext("Name them under Teach first; then they can be steps.");
    fill(find("#adders", HTMLElement), el("span", { class: "muted" }, hint), ...adders);
    fill(this.rows, ...steps.map((step) => this.row(step)));
  }

  private row(step: Step): HTMLElement {
    const options = [...new Set([...this.names, step.action])].map((name) =>
      el("option", { value: name, selected: name === step.action }, name),
    );
    const box = (name: Exclude<keyof Step, "action" | "optional">, label: string) =>
      el("input", { name, value: step[name], inputmode: "decimal", "aria-label": label });
    const range = (title: string, least: HTMLElement, most: HTMLElement) =>
      el("div", { class: "stations-range" }, el("span", { class: "small muted" }, title), least, "–", most);
    const control = (symbol: string, label: string, act: () => void) => {
      const button = el("button", { type: "button", class: "quiet small square", "aria-label": label }, icon(symbol));
      button.onclick = () => {
        act();
        this.touch();
      };
      return button;
    };
    const row: HTMLElement = el(
      "li",
      {},
      el("select", { "aria-label": gettext("Action or gesture") }, ...options),
      el(
        "label",
        { class: "check" },
        el("input", { type: "checkbox", name: "optional", checked: step.optional }),
        gettext("Optional"),
      ),
      range(gettext("Times"), box("least_times", gettext("Fewest times")), box("most_times", gettext("Most times"))),
      range(
        gettext("Seconds"),
        box("least_s", gettext("Shortest time (s)")),
        box("most_s", gettext("Longest time (s)")),
      ),
      // The neighbour is the one that moves, so that the button keeps the focus.
      el(
        "div",
        { class: "actions" },
        control("up", gettext("Move up"), () => row.previousElementSibling && row.after(row.previousElementSibling)),
        control("down", gettext("Move down"), () => row.nextElementSibling && row.before(row.nextElementSibling)),
        control("trash", gettext("Remove the step"), () => row.remove()),
      ),
    );
    return row;
  }

  private showForbidden(forbidden: string[]): void {
    const names = [...new Set([...facts.classes.actions, ...facts.classes.gestures, ...forbidden])];
    const boxes = names.map((value) => {
      const box = el("input", { type: "checkbox", name: "forbidden", value, checked: forbidden.includes(value) });
      return el("label", { class: "check" }, box, value);
    });
    const none = el("span", { class: "muted" }, gettext("Nothing has been named yet."));
    fill(find("#forbidden", HTMLElement), ...(boxes.length ? boxes : [none]));
  }

  private async save(): Promise<void> {
    const [button, error] = [find("#save", HTMLElement), find("#form-error", HTMLElement)];
    button.classList.add("busy");
    fill(error);
    try {
      await api(stationApi("procedure/"), { method: "PUT", body: this.read() });
      this.changed = false;
      toast(gettext("Saved. It applies now."));
    } catch (failure) {
      fill(error, notice("error", errorText(failure)));
    }
    button.classList.remove("busy");
  }
}
