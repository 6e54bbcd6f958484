/** The rows of a register map, and where a new one goes. */

import { readJson } from "../shared/dom";

export type Area = "coil" | "discrete" | "holding" | "input";
export type Format = "bit" | "uint16" | "uint32" | "int32" | "text";

export interface Row {
  signal: string;
  subject: string;
  area: Area;
  address: number;
  format: Format;
  characters: number;
  number: number;
}

interface Meaning {
  label: string;
  help: string;
  about: string;
  formats: Format[];
  inward: boolean;
  coded: boolean;
}

export const { meanings, subjects } = readJson<{
  meanings: Record<string, Meaning>;
  subjects: Record<string, [slug: string, name: string][]>;
}>("catalogue");

/** What the server leaves out of a stored row. */
export const USUAL = { subject: "", characters: 20, number: 1 };
const FIRST_INPUT = 100;
const PREFIXES = { coil: 0, discrete: 1, input: 3, holding: 4 };

const holdsBits = (area: Area) => area === "coil" || area === "discrete";
const size = (row: Row) => (row.format === "text" ? Math.ceil(row.characters / 2) : row.format.endsWith("32") ? 2 : 1);

export const formatsOf = (row: Row): Format[] =>
  meanings[row.signal].formats.filter((format) => (format === "bit") === holdsBits(row.area));

export const areasOf = (row: Row): Area[] =>
  (["coil", "holding", ...(meanings[row.signal].inward ? ["discrete", "input"] : [])] as Area[]).filter(
    (area) => formatsOf({ ...row, area }).length,
  );

export const reference = ({ area, address }: Row): string =>
  Number.isInteger(address) && address >= 0 ? `${PREFIXES[area]}${String(address + 1).padStart(4, "0")}` : "";

/** After a change of signal or area: keep what still fits. */
export function mend(row: Row): void {
  const known = subjects[meanings[row.signal].about];
  if (!known.some(([slug]) => slug === row.subject)) row.subject = known[0]?.[0] ?? "";
  if (!areasOf(row).includes(row.area)) row.area = areasOf(row)[0];
  if (!formatsOf(row).includes(row.format)) row.format = formatsOf(row)[0];
}

/** Adds a signal at the next free address, with inputs apart from outputs. */
export function append(rows: Row[], signal: string, subject: string, changes: Partial<Row> = {}): Row {
  const { formats, inward } = meanings[signal];
  const area = formats[0] === "bit" ? "coil" : "holding";
  const taken = rows.filter((row) => row.area === area && meanings[row.signal].inward === inward);
  const address = Math.max(inward ? FIRST_INPUT : 0, ...taken.map((row) => row.address + size(row)));
  const row: Row = { ...USUAL, signal, subject, area, address, format: formats[0], ...changes };
  rows.push(row);
  return row;
}
