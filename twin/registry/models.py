from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from twin.cameras.health import problem_text
from twin.layout.models import Workshop


class Task(models.TextChoices):
    PEOPLE = "people", _("Person detector")
    DEFECTS = "defects", _("Inspection model")
    CENTRAL = "central", _("Second-opinion model")
    GESTURES = "gestures", _("Gesture detector")
    ACTIONS = "actions", _("Action recogniser")
    TOOLS = "tools", _("Tool encoder")


class Origin(models.TextChoices):
    SHIPPED = "shipped", _("Shipped with the twin")
    TRAINED = "trained", _("Trained here")
    IMPORTED = "imported", _("Imported")


@dataclass(frozen=True)
class Slot:
    """What one model is for, and whose samples train it."""

    workshop: Workshop
    task: Task
    subject: str = ""  # a product's or a workstation's slug

    @property
    def fields(self) -> dict[str, Any]:
        """For ``filter`` and ``create`` on rows that belong to a slot."""
        return {"workshop": self.workshop, "task": self.task, "subject": self.subject}

    def __str__(self) -> str:
        return f"{self.task}/{self.subject}" if self.subject else str(self.task)


class InSlot(models.Model):
    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="%(app_label)s_%(class)ss")
    task = models.CharField(max_length=20, choices=Task.choices)
    subject = models.CharField(max_length=100, blank=True)

    class Meta:
        abstract = True

    @property
    def slot(self) -> Slot:
        return Slot(self.workshop, Task(self.task), self.subject)


def worded(message: dict[str, Any]) -> str:
    """A stored ``{"text", "fields"}`` in the reader's language. A field that is such a message is worded too."""
    fields = {
        name: worded(each) if isinstance(each, dict) else each for name, each in message.get("fields", {}).items()
    }
    text = gettext(message["text"]) if message else ""
    return text % fields if "fields" in message else text


class Version(InSlot):
    """Change one only through ``twin.registry.versions``. The row outlives its files."""

    number = models.PositiveIntegerField()
    checksum = models.CharField(max_length=64, db_index=True)
    size_bytes = models.PositiveBigIntegerField()
    has_files = models.BooleanField(default=True)
    origin = models.CharField(max_length=10, choices=Origin.choices)
    created = models.DateTimeField(default=timezone.now)
    created_by = models.CharField(max_length=150)
    note = models.CharField(max_length=250, blank=True)

    data = models.JSONField(default=dict)  # what it learned from
    settings = models.JSONField(default=dict)
    report = models.JSONField(default=dict)  # its folder's report.json
    scores = models.JSONField(default=dict)  # on data that it did not learn from

    accepted = models.BooleanField(null=True)  # None: never judged
    reason = models.JSONField(default=dict)  # see `worded`
    rival = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # live when it was judged
    rival_scores = models.JSONField(default=dict)  # on the same data

    live = models.BooleanField(default=False)
    deployed = models.DateTimeField(null=True)  # when it last went live
    replaced = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # where a rollback leads
    withdrawn = models.DateTimeField(null=True)
    withdrawn_reason = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["workshop", "task", "subject", "number"], name="one_model_a_number"),
            models.UniqueConstraint(
                fields=["workshop", "task", "subject"], condition=models.Q(live=True), name="one_live_model_a_slot"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.slot} {self.name}"

    @property
    def name(self) -> str:
        return f"v{self.number}"

    @property
    def reason_text(self) -> str:
        return worded(self.reason)

    @property
    def usable(self) -> bool:
        return self.has_files and not self.withdrawn


class LoadFailure(models.Model):
    """An edge's word that it cannot load the model with this checksum."""

    edge = models.ForeignKey("accounts.Token", models.CASCADE, related_name="+")
    checksum = models.CharField(max_length=64)
    cause = models.JSONField()  # the template and fields of an InputError
    told = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.edge}: {self.checksum}"

    @property
    def cause_text(self) -> str:
        return problem_text(self.cause)
