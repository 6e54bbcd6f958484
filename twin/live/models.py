from django.db import models


class Lease(models.Model):
    """One row, which names the process that may run the engines. See ``twin.live.leases``."""

    holder = models.CharField(max_length=63, blank=True)
    beat = models.PositiveBigIntegerField(default=0)  # counts the renewals, so that no clocks are compared

    def __str__(self) -> str:
        return self.holder
