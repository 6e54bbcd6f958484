"""What receivers are told about an alarm."""

from django.utils.functional import lazy
from django.utils.translation import gettext as _

from twin.alarms.models import Alarm
from twin.alarms.serializers import AlarmSerializer
from twin.alarms.wording import measure, origin, page_url
from twin.outbox.messages import publish
from twin.outbox.models import Topic


def notify(topic: Topic, alarm: Alarm) -> None:
    """Call it in the transaction that changed the alarm, so that neither is kept without the other."""
    payload = AlarmSerializer(alarm).data
    publish(topic, alarm.workshop, payload, lazy(_title, str)(topic, alarm), lazy(_body, str)(topic, alarm))


def _title(topic: Topic, alarm: Alarm) -> str:
    title = {
        Topic.ALARM_OPENED: _("Alarm – %(title)s"),
        Topic.ALARM_ESCALATED: _("No one has responded – %(title)s"),
        Topic.ALARM_ACKNOWLEDGED: _("Acknowledged – %(title)s"),
        Topic.ALARM_CLOSED: _("Ended – %(title)s"),
    }[topic] % {"title": alarm.title}
    return f"[{label}] {title}" if (label := origin(alarm)) else title


def _body(topic: Topic, alarm: Alarm) -> str:
    zone = alarm.workshop.tzinfo
    opened = f"{alarm.opened.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
    lines = [measure(alarm), _("%(workshop)s, since %(time)s.") % {"workshop": alarm.workshop.name, "time": opened}]
    if alarm.operation:
        lines.append(_("Operation in progress: %(operation)s.") % {"operation": alarm.operation})
    if topic == Topic.ALARM_CLOSED and alarm.closed:
        lines.append(_("It ended at %(time)s.") % {"time": f"{alarm.closed.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"})
    if alarm.acknowledged:
        lines += [_("Acknowledged by %(name)s.") % {"name": alarm.acknowledged_by}, alarm.note]
    if alarm.simulated:
        lines.append(_("This workshop is simulated: no real people are involved."))
    elif alarm.recording:
        lines.append(_("This comes from a recording, not from a live camera."))
    return "\n".join(filter(None, [*lines, page_url(alarm)]))
