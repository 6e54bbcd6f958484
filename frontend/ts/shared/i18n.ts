/** Translations, from the catalogue that Django serves to every page. */

type Fields = Record<string, string | number>;

declare const django: {
  gettext(text: string): string;
  ngettext(one: string, many: string, count: number): string;
};

export const language = document.documentElement.lang || "en";

function fill(text: string, fields: Fields): string {
  return text.replace(/%\((\w+)\)s|%%/g, (match, name?: string) => (name ? String(fields[name] ?? match) : "%"));
}

export function gettext(text: string, fields: Fields = {}): string {
  return fill(django.gettext(text), fields);
}

/** `count` is also a field. */
export function ngettext(one: string, many: string, count: number, fields: Fields = {}): string {
  return fill(django.ngettext(one, many, count), { count, ...fields });
}
