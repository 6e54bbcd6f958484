from django.db import models
from django.utils import timezone

from inspection.quality.models.choices import CODE_LENGTH, Standing
from inspection.quality.models.products import Product


class Batch(models.Model):
    """A batch or a coil."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="batches")
    code = models.CharField(max_length=CODE_LENGTH)
    folded = models.TextField()  # the code without regard to case
    planned = models.PositiveIntegerField(null=True, blank=True)  # how many parts it should have
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["product", "folded"], name="one_batch_a_code")]

    def __str__(self) -> str:
        return self.code


class Part(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="parts", db_index=False)
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="parts", db_index=False)
    code = models.CharField(max_length=CODE_LENGTH)
    folded = models.TextField()
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.MISSING)

    class Meta:
        indexes = [models.Index(fields=["batch", "standing"])]
        constraints = [models.UniqueConstraint(fields=["product", "folded", "batch"], name="one_part_a_code")]

    def __str__(self) -> str:
        return self.code


class Certificate(models.Model):
    """What was true of a batch when it was issued. Only ``superseded`` and its cause ever change."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="certificates")
    revision = models.PositiveIntegerField()
    issued = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=150)
    content = models.JSONField()
    superseded = models.DateTimeField(null=True)
    changed_part = models.CharField(max_length=CODE_LENGTH, blank=True)

    class Meta:
        ordering = ["-revision"]
        constraints = [models.UniqueConstraint(fields=["batch", "revision"], name="one_certificate_a_revision")]

    def __str__(self) -> str:
        return f"{self.batch.code}/{self.revision}"
