/** Numbers as people type them. Their boxes are text boxes, as a browser's number box turns "1,5" into 15. */

/** NaN unless it is a number. Takes a decimal comma and full-width digits, but not "1,200", which may mean either. */
export function parseNumber(text: string): number {
  const plain = text.normalize("NFKC").trim().replace("−", "-").replace("。", ".");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain)) return Number.NaN;
  return /^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(plain) ? Number(plain.replace(",", ".")) : Number.NaN;
}

/** The same, but null for an empty box. */
export const typed = (text: string): number | null => (text.trim() ? parseNumber(text) : null);

/** For the API. What is no number goes as it was typed, to be refused there: JSON would turn NaN into "no value". */
export function toSend(text: string): number | string | null {
  const value = typed(text);
  return Number.isNaN(value) ? text : value;
}
