/** Between Unix times and the workshop's wall clock, as a datetime-local input writes it. */

import { timeZone } from "../shared/time";

const DAY_S = 86_400;
// Swedish dates are written as ISO 8601 has them.
const isoFormat = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });

export const toWallClock = (unix: number): string => isoFormat.format(unix * 1000).replace(" ", "T");

export const offsetAt = (unix: number): number => Date.parse(`${toWallClock(unix)}Z`) / 1000 - Math.floor(unix);

/** A time that comes twice when the clocks go back gives its first or last coming. */
export function fromWallClock(text: string, which: "first" | "last" = "first"): number {
  const naive = Date.parse(`${text}Z`) / 1000;
  const guesses = [naive - offsetAt(naive - DAY_S), naive - offsetAt(naive + DAY_S)];
  const right = guesses.filter((guess) => guess + offsetAt(guess) === naive);
  return (which === "first" ? right[0] : right.at(-1)) ?? guesses[0];
}
