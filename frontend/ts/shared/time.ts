/** Unix times as people read them, in the workshop's zone. */

import { gettext, language } from "./i18n";

export const timeZone = document.body.dataset.timeZone || "UTC";

const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23", timeZone } as const;
const calendar = { year: "numeric", month: "short", day: "numeric", timeZone } as const;
const timeFormat = new Intl.DateTimeFormat(language, clock);
const dateFormat = new Intl.DateTimeFormat(language, calendar);
const dateTimeFormat = new Intl.DateTimeFormat(language, { ...calendar, ...clock });

/** For the ticks of a time axis. They take milliseconds. */
export const dayFormat = new Intl.DateTimeFormat(language, { ...calendar, year: undefined });
export const hourFormat = new Intl.DateTimeFormat(language, { ...clock, second: undefined });

export const formatTime = (unix: number): string => timeFormat.format(unix * 1000);
export const formatDate = (unix: number): string => dateFormat.format(unix * 1000);
export const formatDateTime = (unix: number): string => dateTimeFormat.format(unix * 1000);

/** The time alone when it is today's, otherwise with its date. */
export function formatMoment(unix: number): string {
  return formatDate(unix) === formatDate(Date.now() / 1000) ? formatTime(unix) : formatDateTime(unix);
}

export function formatDuration(duration_s: number): string {
  const total = Math.max(0, Math.round(duration_s));
  const hours = Math.floor(total / 3600);
  const minutes = Math.floor((total % 3600) / 60);
  const seconds = total % 60;
  if (hours) return gettext("%(hours)s h %(minutes)s min", { hours, minutes });
  if (minutes) return gettext("%(minutes)s min %(seconds)s s", { minutes, seconds });
  return gettext("%(seconds)s s", { seconds });
}
