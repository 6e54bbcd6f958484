from typing import Any, get_args

import numpy as np
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from twin.drawings.layers import METRES, LayerRole
from twin.drawings.merging import Side
from vision.arrays import Floats


class Fields(serializers.Serializer[Any]):
    pass


class UploadSerializer(Fields):
    file = serializers.FileField()


class PictureUploadSerializer(UploadSerializer):
    page = serializers.IntegerField(default=1)
    quarter_turns = serializers.IntegerField(default=0, min_value=0, max_value=3, help_text="Clockwise.")


class AssetSerializer(Fields):
    asset = serializers.CharField()


class PictureSerializer(AssetSerializer):
    size_px = serializers.ListField(child=serializers.IntegerField())
    pages = serializers.IntegerField()


@extend_schema_field({"type": "array", "items": {"type": "array", "items": {"type": "number"}}})
class PathsField(serializers.Field[list[Floats], Any, list[list[float]], Any]):
    """Each path is x, y, x, y and so on. A serializer for each number would take a minute on a large drawing."""

    def to_representation(self, value: list[Floats]) -> list[list[float]]:
        return [path.round(5).ravel().tolist() for path in value]

    def to_internal_value(self, data: Any) -> list[Floats]:
        try:
            paths = [np.array(path, float).reshape(-1, 2) for path in data]
        except (TypeError, ValueError, OverflowError):
            self.fail("invalid")
        if not all(len(path) > 1 and np.abs(path).max() < 1e15 for path in paths):
            self.fail("invalid")
        return paths

    default_error_messages = {"invalid": "Expected lists of x, y, x, y and so on."}


class LayerSerializer(Fields):
    name = serializers.CharField(allow_blank=True)
    role = serializers.ChoiceField(get_args(LayerRole))
    paths = PathsField()


class SketchSerializer(Fields):
    layers = LayerSerializer(many=True)
    unit = serializers.ChoiceField(list(METRES))
    stated_unit = serializers.CharField(read_only=True, allow_null=True)
    metres = serializers.DictField(read_only=True, default=METRES, help_text="The length of each unit.")
    wall_height_m = serializers.FloatField(write_only=True, default=3.0, min_value=0.1, max_value=100)


class SaveSerializer(Fields):
    base_version = serializers.IntegerField(min_value=1, max_value=2**31 - 1, help_text="The version that was edited.")
    drawing = serializers.DictField(
        help_text="Any of the workshop file's floor, walls, doors, machines, zones, workstations, lines, backdrop and"
        " hall_model. A list is given whole."
    )
    prefer = serializers.ChoiceField(get_args(Side), required=False, help_text="Settles the conflicts of a 409.")
    seen_version = serializers.IntegerField(required=False, help_text="The `version` of that 409.")


class VersionSerializer(Fields):
    version = serializers.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


class SavedSerializer(Fields):
    version = serializers.IntegerField()
    plan = serializers.DictField()
    merged = serializers.BooleanField(required=False, help_text="Whether others had saved since the base version.")


class ConflictsSerializer(Fields):
    detail = serializers.CharField()
    version = serializers.IntegerField()
    conflicts = serializers.ListField(child=serializers.DictField())


class ImportedZonesSerializer(Fields):
    zones = serializers.ListField(child=serializers.DictField())
    notes = serializers.ListField(child=serializers.CharField())
    made_slugs = serializers.ListField(child=serializers.CharField(), help_text="Those that the file did not give.")


class ZonesUploadSerializer(UploadSerializer):
    floor = serializers.JSONField(
        required=False, help_text="A floor that is not saved yet, to check the zones against."
    )
