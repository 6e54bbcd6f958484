"""Who is told, and what each is still to be told."""

import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from vision.errors import InputError


class Topic(models.TextChoices):
    ALARM_OPENED = "alarm.opened", _("An alarm opens")
    ALARM_ESCALATED = "alarm.escalated", _("No one has acknowledged an alarm")
    ALARM_ACKNOWLEDGED = "alarm.acknowledged", _("An alarm is acknowledged")
    ALARM_CLOSED = "alarm.closed", _("An alarm closes")
    INSPECTION_VERDICT = "inspection.verdict", _("A part gets a verdict")
    GESTURE_STARTED = "gesture.started", _("A gesture starts")
    GESTURE_ENDED = "gesture.ended", _("A gesture ends")
    STEP_DONE = "step.done", _("A step of a procedure is done")


class Lane(models.IntegerChoices):
    """A receiver's queues, the most urgent first. Each keeps its own order, and none waits for a later one."""

    ALARMS = 0
    GESTURES = 1
    VERDICTS = 2
    STEPS = 3


LINE_LANES: dict[str, Lane] = {
    Topic.GESTURE_STARTED: Lane.GESTURES,
    Topic.GESTURE_ENDED: Lane.GESTURES,
    Topic.INSPECTION_VERDICT: Lane.VERDICTS,
    Topic.STEP_DONE: Lane.STEPS,
}


TEST_TOPIC = "test"
HEARTBEAT_TOPIC = "heartbeat"


def alarm_topics() -> list[str]:
    return [topic for topic in Topic.values if topic not in LINE_LANES]


class Kind(models.TextChoices):
    MAIL = "mail", _("E-mail")
    TEAMS = "teams", _("Microsoft Teams")
    SLACK = "slack", _("Slack")
    DINGTALK = "dingtalk", _("DingTalk")
    WECOM = "wecom", _("WeCom")
    MQTT = "mqtt", _("MQTT")
    WEBHOOK = "webhook", _("Webhook")
    MONITOR = "monitor", _("Heartbeat monitor")
    MODBUS = "modbus", _("PLC (Modbus TCP)")
    APPRISE = "apprise", _("Another service")


class Fallible(models.Model):
    """Keeps why the last attempt failed as a template and its fields, so that it reads in any language."""

    problem = models.JSONField(default=dict, blank=True)

    class Meta:
        abstract = True

    @property
    def problem_text(self) -> str:
        return InputError(self.problem["template"], **self.problem["fields"]).render(gettext) if self.problem else ""


def stored_problem(error: InputError | None) -> dict[str, object]:
    if error is None:
        return {}
    return {"template": error.template, "fields": {name: str(value) for name, value in error.fields.items()}}


class Receiver(Fallible):
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=20, choices=Kind)
    destination = models.CharField(max_length=300, blank=True)  # where it sends, without any secret
    settings = models.JSONField(default=dict)
    secrets = models.JSONField(default=dict, blank=True)
    workshop = models.ForeignKey("layout.Workshop", models.CASCADE, null=True, blank=True)  # none: all of them
    topics = models.JSONField(default=alarm_topics, blank=True)
    language = models.CharField(max_length=10, default="en")
    heartbeat = models.BooleanField(default=False)
    enabled = models.BooleanField(default=True)
    changed = models.DateTimeField(auto_now=True)
    last_reached = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class State(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    SENT = "sent", _("Delivered")
    FAILED = "failed", _("Not delivered")
    DROPPED = "dropped", _("Dropped")


class Delivery(Fallible):
    """One message for one receiver. Within a lane, the order of ids is the order of sending."""

    receiver = models.ForeignKey(Receiver, models.CASCADE, related_name="deliveries")
    workshop = models.ForeignKey("layout.Workshop", models.SET_NULL, null=True, blank=True)
    message_id = models.UUIDField(default=uuid.uuid4)  # the same for every receiver and every attempt
    topic = models.CharField(max_length=50)
    lane = models.PositiveSmallIntegerField(choices=Lane, default=Lane.ALARMS)
    act_by = models.DateTimeField(null=True, blank=True)  # after this, no machine may move because of it
    payload = models.JSONField(default=dict)
    title = models.TextField()
    body = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    queued = models.DateTimeField(default=timezone.now)  # later than that, once someone has it sent again
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    next_attempt = models.DateTimeField(default=timezone.now)
    stands_aside = models.BooleanField(default=False)  # refused again and again, so later messages do not wait for it
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        indexes = [
            models.Index(fields=["state", "receiver", "lane", "stands_aside", "id"], name="delivery_queue"),
            models.Index(fields=["lane", "finished"], name="delivery_age"),
        ]

    def __str__(self) -> str:
        return self.title
