from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from inspection.quality.certificates import Progress
from inspection.quality.defects import defects_of
from inspection.quality.models import Batch, Certificate, Decision, Part, Product, Record, Route, Rule, Station, Upload
from inspection.quality.models.choices import CODE_LENGTH, NOTE_LENGTH
from inspection.quality.overrides import OVERRIDES
from inspection.quality.products import MOST_RULES, SETTINGS
from inspection.quality.refusals import wording
from inspection.quality.shadow import escapes_of

MOST_REFUSALS_LISTED = 1000


def numbers(description: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text=description)


class DefectSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    score = serializers.FloatField(allow_null=True)
    box = numbers("x1, y1, x2, y2, in pixels.")
    size_mm = numbers("Width and height, where the scale is known.")
    centre_mm = numbers("From the picture's top-left corner; on a scanned plate, in its own coordinates.")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    class Meta:
        model = Decision
        fields = (
            "time",
            "action",
            "tier",
            "by",
            "verdict",
            "route",
            "label",
            "confidence",
            "took_ms",
            "reason",
            "note",
        )


class RecordSerializer(serializers.ModelSerializer[Record]):
    part = serializers.CharField(source="part.code")
    part_id = serializers.IntegerField()
    batch = serializers.CharField(source="part.batch.code", default="")
    product = serializers.CharField(source="product.slug")
    model_version = serializers.CharField(source="version.name", default="")
    defects = serializers.SerializerMethodField()
    decisions = DecisionSerializer(many=True, source="history")
    picture = serializers.SerializerMethodField()

    class Meta:
        model = Record
        fields = (
            *("id", "time", "part", "part_id", "batch", "product", "station", "shift", "source", "name", "picture"),
            *("verdict", "route", "label", "concession", "decided_by", "reason", "late", "audited", "replaced"),
            *("model_version", "model_verdict", "model_label", "confidence", "anomaly", "took_ms", "boxes", "labels"),
            *("width", "height", "mm_per_px", "defects", "decisions"),
        )

    @extend_schema_field(DefectSerializer(many=True))
    def get_defects(self, record: Record) -> list[dict[str, Any]]:
        return [vars(defect) for defect in defects_of(record)]

    def get_picture(self, record: Record) -> str | None:
        arguments = [record.workshop.slug, record.pk, "original"]
        return reverse("api-record-picture", args=arguments) if record.picture else None


class RecordPageSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(allow_null=True, help_text="Null with `search`, `batch` or `passed_by`.")
    next = serializers.URLField(allow_null=True)
    results = RecordSerializer(many=True)


class DestinationSerializer(serializers.Serializer[Any]):
    product = serializers.CharField(
        default="", allow_blank=True, help_text="By default the station's, or the only one."
    )
    station = serializers.CharField(default="", allow_blank=True)
    batch = serializers.CharField(default="", allow_blank=True, max_length=CODE_LENGTH, help_text="Batch or coil.")


class PictureSerializer(DestinationSerializer):
    image = serializers.FileField(allow_empty_file=True)
    part = serializers.CharField(
        default="", allow_blank=True, max_length=CODE_LENGTH, help_text="By default the file's name, less its suffix."
    )
    time = serializers.DateTimeField(default=None, help_text="When it was taken; the deadline runs from then.")


class UploadRequestSerializer(DestinationSerializer):
    file = serializers.FileField(allow_empty_file=True, help_text="A picture, or a ZIP of pictures.")
    example_of = serializers.CharField(
        default="", allow_blank=True, help_text="A class, new or known: add to the library, and inspect nothing."
    )


class UploadSerializer(serializers.ModelSerializer[Upload]):
    refused = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = ("id", "name", "total", "done", "counts", "finished", "refused")

    def get_refused(self, upload: Upload) -> list[str]:
        return [wording(each) for each in upload.refusals.all()[:MOST_REFUSALS_LISTED]] if upload.pk else []


class OverrideSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField([(action.value, action.label) for action in OVERRIDES])
    reason = serializers.CharField(max_length=NOTE_LENGTH)
    label = serializers.CharField(required=False, max_length=CODE_LENGTH)  # type: ignore[assignment]
    route = serializers.ChoiceField(Route.choices, required=False)


class RuleSerializer(serializers.ModelSerializer[Rule]):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A PATCH makes every field optional, those of its rules too."""
        if "route" not in attrs:
            raise serializers.ValidationError({"route": self.fields["route"].error_messages["required"]})
        return attrs

    class Meta:
        model = Rule
        fields = ("label", "up_to_mm", "verdict", "route")


class ProductSerializer(serializers.ModelSerializer[Product]):
    rules = RuleSerializer(many=True, required=False, max_length=MOST_RULES)  # type: ignore[call-arg]
    escapes = serializers.SerializerMethodField(help_text="`defective`, `escaped`, and the 95% upper `bound`.")

    class Meta:
        model = Product
        fields = ("slug", *SETTINGS, "shadow", "rules", "escapes")
        read_only_fields = ("slug",)

    def get_escapes(self, product: Product) -> dict[str, float]:
        escapes = self.context.get("escapes", {}).get(product) or escapes_of(product)
        return {"defective": escapes.defective, "escaped": escapes.escaped, "bound": escapes.bound}


class StationSerializer(serializers.ModelSerializer[Station]):
    product = serializers.CharField(source="product.slug")

    class Meta:
        model = Station
        fields = ("slug", "name", "product", "batch", "part", "camera", "every_s", "folder")
        read_only_fields = ("slug", "part")


class PartSerializer(serializers.ModelSerializer[Part]):
    batch = serializers.CharField(source="batch.code", default="")
    product = serializers.CharField(source="product.slug")

    class Meta:
        model = Part
        fields = ("id", "code", "batch", "product", "standing")


class BatchSerializer(serializers.ModelSerializer[Batch]):
    product = serializers.CharField(source="product.slug")
    parts = serializers.SerializerMethodField()

    class Meta:
        model = Batch
        fields = ("id", "code", "product", "planned", "parts")

    @extend_schema_field(Progress)  # type: ignore[arg-type]
    def get_parts(self, batch: Batch) -> dict[str, int]:
        return dict(self.context["progress"][batch])


class CertificateSerializer(serializers.ModelSerializer[Certificate]):
    class Meta:
        model = Certificate
        fields = ("id", "revision", "issued", "by", "superseded", "content")


class ListSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="CSV or Excel, with the columns batch, and part or quantity.")
    product = serializers.CharField(default="", allow_blank=True, help_text="For rows that name none.")
