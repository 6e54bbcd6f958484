/** The table in which a PLC's register map is edited. The server checks it as a whole. */

import { numberInput, readNumber } from "../editor/fields";
import { append, areasOf, formatsOf, meanings, mend, type Row, reference, subjects, USUAL } from "../equipment/rows";
import { el, fill, find, icon } from "../shared/dom";
import { gettext } from "../shared/i18n";

const WORDS: Record<string, string> = {
  coil: gettext("Coil"),
  discrete: gettext("Discrete input"),
  holding: gettext("Holding register"),
  input: gettext("Input register"),
  bit: gettext("Bit"),
  uint16: gettext("16-bit number"),
  uint32: gettext("32-bit number"),
  text: gettext("Text"),
};

const field = find("[name=signals]", HTMLInputElement);
const body = find("#rows", HTMLElement);
const rows: Row[] = (JSON.parse(field.value || "null") ?? []).map((row: Row) => ({ ...USUAL, ...row }));
if (!rows.length) append(rows, "heartbeat", "");

function choice(row: Row, name: "signal" | "subject" | "area" | "format", label: string, options: string[][]) {
  const select = el("select", { "aria-label": label, "data-name": name, required: true });
  if (!options.some(([value]) => value === row[name])) select.append(el("option", { value: "" }, "–"));
  for (const [value, text] of options) select.append(el("option", { value, selected: value === row[name] }, text));
  select.addEventListener("change", () => {
    Object.assign(row, { [name]: select.value });
    mend(row);
    draw();
    body.children[rows.indexOf(row)].querySelector<HTMLElement>(`[data-name=${name}]`)?.focus();
  });
  return select;
}

function count(row: Row, name: "address" | "characters" | "number", label: string, max: number, after = () => {}) {
  const input = numberInput({ inputmode: "numeric", required: "", value: String(row[name]), "aria-label": label });
  input.addEventListener("input", () => {
    row[name] = readNumber(input, { min: 0, max, whole: true }) ?? row[name];
    after();
  });
  return input;
}

function line(row: Row, index: number): HTMLElement {
  const meaning = meanings[row.signal];
  const worded = (values: string[]) => values.map((value) => [value, WORDS[value]]);
  const signals = Object.entries(meanings).map(([signal, { label, inward }]) => [
    signal,
    inward ? gettext("In: %(signal)s", { signal: label }) : gettext("Out: %(signal)s", { signal: label }),
  ]);
  const printed = el("span", { class: "muted mono small" }, reference(row));
  const numbered = row.signal === "operation" ? row.format !== "bit" : meaning.coded && row.format === "bit";
  const remove = el(
    "button",
    { type: "button", class: "quiet square", "aria-label": gettext("Remove row %(row)s", { row: index + 1 }) },
    icon("trash"),
  );
  remove.addEventListener("click", () => {
    rows.splice(index, 1);
    draw();
  });
  const cell = (...children: Parameters<typeof fill>[1][]) => el("td", {}, el("div", {}, ...children));
  return el(
    "tr",
    {},
    el("td", { class: "number muted" }, String(index + 1)),
    el("td", {}, choice(row, "signal", gettext("Signal"), signals), el("p", { class: "help" }, meaning.help)),
    cell(meaning.about && choice(row, "subject", gettext("About"), subjects[meaning.about])),
    cell(choice(row, "area", gettext("Kind of register"), worded(areasOf(row)))),
    cell(
      count(row, "address", gettext("Address"), 65535, () => fill(printed, reference(row))),
      printed,
    ),
    cell(
      choice(row, "format", gettext("Format"), worded(formatsOf(row))),
      row.format === "text" && el("label", {}, "×", count(row, "characters", gettext("Characters"), 64)),
      numbered && el("label", {}, "=", count(row, "number", gettext("Number"), 65535)),
    ),
    el("td", { class: "actions" }, remove),
  );
}

function draw(): void {
  fill(body, ...rows.map(line));
}

function menu(label: string, options: string[][], add: (subject: string) => void): HTMLElement | false {
  const list = el("div", { class: "menu-list" });
  const summary = el("summary", { class: "button" }, icon("plus"), label);
  const details = el("details", { class: "menu end" }, summary, list);
  for (const [subject, name] of options) {
    list.appendChild(el("button", { type: "button" }, name)).addEventListener("click", () => {
      add(subject);
      draw();
      details.open = false;
    });
  }
  return options.length > 0 && details;
}

const all = (signals: string[]) => (subject: string) => {
  for (const signal of signals) append(rows, signal, subject);
};
const operationsOf = (zone: string) => subjects.operation.filter(([slug]) => slug.startsWith(`${zone}/`));

function addOperations(zone: string): void {
  let first: Row | undefined;
  for (const [index, [slug]] of operationsOf(zone).entries()) {
    const row = append(rows, "operation", slug, { number: index + 1, ...(first && { address: first.address }) });
    first ??= row;
  }
}

fill(
  find("#additions", HTMLElement),
  menu(gettext("Stack light"), subjects.zone, all(["zone_safe", "zone_amber", "zone_red"])),
  menu(gettext("Diverter"), subjects.inspection, all(["trigger", "part", "accepted", "verdict", "route", "answered"])),
  menu(
    gettext("Operations"),
    subjects.zone.filter(([zone]) => operationsOf(zone).length),
    addOperations,
  ),
  menu(
    gettext("One signal"),
    Object.entries(meanings)
      .filter(([, { about }]) => subjects[about].length)
      .map(([signal, { label }]) => [signal, label]),
    (signal) => mend(append(rows, signal, "")),
  ),
);
field.form?.addEventListener("submit", () => {
  field.value = JSON.stringify(rows);
});
draw();
