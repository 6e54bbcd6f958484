"""The form and the transport of each kind of receiver. ``twin.equipment`` adds the PLC's."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from twin.outbox.channels.apprise.forms import DingTalkForm, MailForm, ServiceForm, SlackForm, TeamsForm, WeComForm
from twin.outbox.channels.apprise.transport import AppriseTransport, DingTalkTransport, MailTransport
from twin.outbox.channels.forms import ReceiverForm
from twin.outbox.channels.mqtt.forms import MqttForm
from twin.outbox.channels.mqtt.transport import MqttTransport
from twin.outbox.channels.transport import Transport
from twin.outbox.channels.webhook.forms import MonitorForm, WebhookForm
from twin.outbox.channels.webhook.transport import MonitorTransport, WebhookTransport
from twin.outbox.models import Kind

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Channel(NamedTuple):
    form: type[ReceiverForm]
    transport: type[Transport]
    icon: str
    summary: "StrOrPromise"


CHANNELS: dict[str, Channel] = {
    Kind.MAIL: Channel(MailForm, MailTransport, "mail", _("To any addresses, through your mail server.")),
    Kind.TEAMS: Channel(TeamsForm, AppriseTransport, "people", _("To a channel, through a workflow.")),
    Kind.SLACK: Channel(SlackForm, AppriseTransport, "people", _("To a channel, through an incoming webhook.")),
    Kind.DINGTALK: Channel(DingTalkForm, DingTalkTransport, "people", _("To a group, through its robot.")),
    Kind.WECOM: Channel(WeComForm, AppriseTransport, "people", _("To a group, through its robot.")),
    Kind.MQTT: Channel(MqttForm, MqttTransport, "radio", _("To signal lamps and plant systems.")),
    Kind.WEBHOOK: Channel(WebhookForm, WebhookTransport, "webhook", _("Signed JSON, to a program of your own.")),
    Kind.MONITOR: Channel(MonitorForm, MonitorTransport, "monitor", _("Tells you when the twin itself has stopped.")),
    Kind.APPRISE: Channel(ServiceForm, AppriseTransport, "send", _("Telegram, ntfy, text messages and many more.")),
}
