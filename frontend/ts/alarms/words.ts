/** An open alarm in words. */

import { gettext, language, ngettext } from "../shared/i18n";
import { formatDuration } from "../shared/time";
import type { OpenAlarm } from "../shared/types";

const density = new Intl.NumberFormat(language, { maximumSignificantDigits: 3 });

/** What an alarm or a breach of this kind is called. */
export function kindWord(kind: string): string {
  const words: Record<string, string> = {
    max_people: gettext("Too many people"),
    density: gettext("Too dense"),
    no_entry: gettext("Entry forbidden"),
    lone_working: gettext("Working alone"),
    stay: gettext("Stayed too long"),
    crowd: gettext("Crowding"),
    unseen: gettext("Zone cannot be seen"),
    camera: gettext("Camera fault"),
    recalibrate: gettext("Camera needs recalibrating"),
    misses_people: gettext("Camera misses people"),
    step_skipped: gettext("Step skipped"),
    step_order: gettext("Step out of order"),
    step_overlong: gettext("Step takes too long"),
    step_forbidden: gettext("Forbidden action"),
    out_of_control: gettext("Process out of control"),
    equipment: gettext("Equipment fault"),
    storage: gettext("Disk nearly full"),
  };
  return words[kind] ?? kind;
}

export const alarmTitle = ({ kind, name }: OpenAlarm): string =>
  gettext("%(kind)s: %(name)s", { kind: kindWord(kind), name });

export function alarmMeasure({ kind, value, limit, detail }: OpenAlarm): string {
  const said = detail?.[language] ?? detail?.en;
  if (said) return said;
  if (kind === "camera") return gettext("What it watches is unknown until it is back.");
  if (kind === "unseen") return gettext("People there may go uncounted.");
  if (kind === "recalibrate") return gettext("It places people differently from the other cameras.");
  if (value === null || limit === null) return gettext("It has not been seen to end.");
  if (kind === "lone_working") return gettext("One person, where no one may work alone.");
  if (kind === "no_entry")
    return ngettext("%(count)s person where no one may be.", "%(count)s people where no one may be.", value);
  if (kind === "stay")
    return gettext("Stayed %(stay)s; the limit is %(limit)s.", {
      stay: formatDuration(value),
      limit: formatDuration(limit),
    });
  if (kind === "density") {
    return gettext("%(density)s people/m²; the limit is %(limit)s.", {
      density: density.format(value),
      limit: density.format(limit),
    });
  }
  return ngettext("%(count)s person; the limit is %(limit)s.", "%(count)s people; the limit is %(limit)s.", value, {
    limit,
  });
}

/** The label of an alarm that is not about real people now. */
export function alarmOrigin({ simulated, recording }: OpenAlarm): string {
  return simulated ? gettext("Simulated") : recording ? gettext("Recording") : "";
}

export function alarmUrl({ id }: OpenAlarm): string {
  return `/workshops/${document.body.dataset.workshop}/alarms/${id === null ? "" : `${id}/`}`;
}
