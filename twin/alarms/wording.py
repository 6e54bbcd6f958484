"""An alarm in words, for pages and notifications."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import get_language, gettext_lazy, ngettext
from django.utils.translation import gettext as _

from twin.alarms.models import Alarm, Kind

CAMERA_FAULTS = {
    "offline": gettext_lazy("Offline"),
    "frozen": gettext_lazy("Frozen"),
    "dark": gettext_lazy("Dark"),
    "blocked": gettext_lazy("Blocked"),
    "moved": gettext_lazy("Moved"),
    "lagging": gettext_lazy("Lagging"),
}


def origin(alarm: Alarm) -> str:
    """The label of an alarm that is not about real people now."""
    return _("Simulated") if alarm.simulated else _("Recording") if alarm.recording else ""


def measure(alarm: Alarm) -> str:
    """How bad it was at its worst."""
    if alarm.detail:
        return str(alarm.detail.get(get_language()) or alarm.detail[settings.LANGUAGE_CODE])
    peak, limit = alarm.peak or 0, alarm.limit or 0
    match alarm.kind:
        case Kind.MAX_PEOPLE | Kind.CROWD:
            return ngettext(
                "%(count)d person; the limit is %(limit)d.", "%(count)d people; the limit is %(limit)d.", int(peak)
            ) % {"count": peak, "limit": limit}
        case Kind.NO_ENTRY:
            return ngettext(
                "%(count)d person where no one may be.", "%(count)d people where no one may be.", int(peak)
            ) % {"count": peak}
        case Kind.DENSITY:
            fields = {"density": f"{peak:.3g}", "limit": f"{limit:.3g}"}
            return _("%(density)s people/m²; the limit is %(limit)s.") % fields
        case Kind.STAY:
            return _("Stayed %(stay)s; the limit is %(limit)s.") % {"stay": duration(peak), "limit": duration(limit)}
        case Kind.LONE_WORKING:
            return _("One person, where no one may work alone.")
        case Kind.RECALIBRATE:
            return _("It places people differently from the other cameras. Calibrate it again.")
    return " ".join(_faults(alarm))


def duration(duration_s: float | None) -> str:
    if duration_s is None:
        return "–"
    minutes, seconds = divmod(max(0, round(duration_s)), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return _("%(hours)s h %(minutes)s min") % {"hours": hours, "minutes": minutes}
    if minutes:
        return _("%(minutes)s min %(seconds)s s") % {"minutes": minutes, "seconds": seconds}
    return _("%(seconds)s s") % {"seconds": seconds}


def _faults(alarm: Alarm) -> list[str]:
    names: dict[str, list[str]] = {}
    for fault in alarm.faults:
        names.setdefault(str(CAMERA_FAULTS.get(fault["status"], _("Cannot be seen"))), []).append(fault["name"])
    return [_("%(fault)s: %(names)s.") % {"fault": fault, "names": ", ".join(some)} for fault, some in names.items()]


def page_url(alarm: Alarm) -> str:
    return f"{settings.TWIN_URL}{reverse('alarm', args=[alarm.workshop.slug, alarm.pk])}"
