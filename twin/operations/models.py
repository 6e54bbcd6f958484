from django.db import models

from twin.layout.models import Workshop


class Switch(models.Model):
    """The last word on a zone's operation from people, who share one row, or from one machine."""

    workshop = models.ForeignKey(Workshop, models.CASCADE, related_name="switches", db_index=False)
    zone = models.SlugField(db_index=False)
    sender = models.CharField(max_length=150, blank=True)  # a machine's token or link; blank for people
    by = models.CharField(max_length=150)
    operation = models.SlugField(blank=True, db_index=False)  # blank: normal work
    overrides_shift = models.BooleanField(default=False)
    said = models.DateTimeField()
    until = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["workshop", "zone", "sender"], name="one_switch_a_sender")]

    def __str__(self) -> str:
        return f"{self.zone}: {self.operation}"
