import re
from typing import Any, ClassVar

from django import forms
from django.core.validators import RegexValidator, validate_email
from django.utils.translation import gettext_lazy as _

from twin.outbox.channels.apprise.transport import open_service
from twin.outbox.channels.forms import HostField, ReceiverForm, SecretField

MOST_RECIPIENTS = 100
USUAL_PORTS = {"starttls": 587, "ssl": 465, "insecure": 25}
# These act on the server itself, or take the name of a file on it.
LOCAL_SERVICES = {"dbus", "qt", "glib", "gio", "kde", "gnome", "macosx", "swiftdialog", "windows", "syslog", "blink1"}
LOCAL_SERVICES |= {"fcm", "vapid"}
FILE_OPTIONS = re.compile(r"[?&;][^=&;]*(file|pgp|template|cert|%)[^=&;]*=", re.IGNORECASE)


class RecipientsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        """Takes a list as a mail program copies it, names and all."""
        entries = re.split(r"[,;，；、\n]", re.sub(r'"[^"]*"', "", super().clean(self.prepare_value(value))))
        addresses = [word for entry in entries for word in re.findall(r"<(.*?)>", entry) or entry.split()]
        for address in addresses or [""]:
            try:
                validate_email(address)
            except forms.ValidationError:
                raise forms.ValidationError(_("“%(text)s” is not an e-mail address.") % {"text": address}) from None
        if len(addresses) > MOST_RECIPIENTS:
            raise forms.ValidationError(_("Use a mailing list for more than %(n)s people.") % {"n": MOST_RECIPIENTS})
        return list(dict.fromkeys(addresses))


class MailForm(ReceiverForm):
    recipients = RecipientsField(label=_("Send to"), max_length=10_000, help_text=_("One address, or several."))
    sender = forms.EmailField(label=_("Send from"), help_text=_("An address that your mail server may send as."))
    host = HostField(label=_("Mail server (SMTP)"), help_text=_("Your IT department knows it and the settings below."))
    encryption = forms.ChoiceField(
        label=_("Encryption"),
        initial="starttls",
        choices=[("starttls", "STARTTLS"), ("ssl", "SSL/TLS"), ("insecure", _("None"))],
    )
    port = forms.IntegerField(
        label=_("Port"), min_value=1, max_value=65535, required=False, help_text=_("Leave empty for the usual one.")
    )
    username = forms.CharField(label=_("User name"), required=False, max_length=200)
    password = SecretField(label=_("Password"), required=False, masked=True)

    def clean_port(self) -> int | None:
        return self.cleaned_data["port"] or USUAL_PORTS.get(self.cleaned_data.get("encryption", ""))

    def destination(self, config: dict[str, Any]) -> str:
        return ", ".join(config["recipients"])


class ServiceForm(ReceiverForm):
    service: ClassVar[str | None] = None  # Apprise's name for the one service that this form is for

    url = SecretField(
        label=_("Apprise address"), help_text=_("Such as tgram://… or ntfy://…, as Apprise's documentation describes.")
    )

    def clean_url(self) -> str:
        url = str(self.cleaned_data["url"])
        if not url:
            return url
        if url.partition(":")[0].lower() in LOCAL_SERVICES or FILE_OPTIONS.search(url):
            raise forms.ValidationError(_("An address may not use the server's own files or desktop."))
        service = open_service(url)
        if service is None or self.service not in (None, type(service).__name__):
            raise forms.ValidationError(
                _("This address is not one that the service gives out. Copy the whole of it again.")
            )
        return url

    def destination(self, config: dict[str, Any]) -> str:
        service = open_service(config["url"])
        return str(service.service_name) if service else ""


class TeamsForm(ServiceForm):
    service = "NotifyWorkflows"

    url = SecretField(
        label=_("Workflow address"),
        help_text=_("In the channel's menu, open Workflows, add one that posts a webhook's alerts, and copy its link."),
    )


class SlackForm(ServiceForm):
    service = "NotifySlack"

    url = SecretField(
        label=_("Webhook address"),
        help_text=_("Add an incoming webhook to the channel, and copy its address: https://hooks.slack.com/services/…"),
    )


class WeComForm(ServiceForm):
    service = "NotifyWeComBot"

    url = SecretField(
        label=_("Webhook address"),
        help_text=_("Add a robot to the group, and copy its address: https://qyapi.weixin.qq.com/…"),
    )


class DingTalkForm(ReceiverForm):
    url = SecretField(
        label=_("Webhook address"),
        validators=[
            RegexValidator(
                r"^https://oapi\.dingtalk\.com/robot/send\?access_token=[0-9A-Za-z]+\Z",
                _("This address is not one that the service gives out. Copy the whole of it again."),
            )
        ],
        help_text=_("Add a custom robot to the group, and copy its address: https://oapi.dingtalk.com/…"),
    )
    secret = SecretField(
        label=_("Signing secret"),
        required=False,
        validators=[RegexValidator(r"^[0-9A-Za-z]+\Z", _("The secret is letters and digits, starting with SEC."))],
        help_text=_("Choose signing in the robot's security settings, and copy the secret that starts with SEC."),
    )

    def kept_secrets(self, typed: dict[str, str]) -> dict[str, str]:
        return {} if "url" in typed else super().kept_secrets(typed)  # the old secret belongs to the old robot

    def destination(self, config: dict[str, Any]) -> str:
        return "DingTalk"
