"""Pictures that people and programs send to the server."""

import uuid
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import APIException

from inspection.quality import codes, inspectors, pictures
from inspection.quality.models import Product, Record, Source, Station
from inspection.quality.recording import Arrival, Finding, make_record
from vision.inspection.pictures import decode_picture
from vision.inspection.results import heat_png


class KeyReused(APIException):
    status_code = 409
    default_detail = _("This idempotency key was used for another picture.")


@dataclass(frozen=True)
class Destination:
    """Where pictures belong, as far as their sender says."""

    product: Product
    station: Station | None = None
    batch: str = ""
    part: str = ""

    def arrival(self, source: Source, name: str, key: str = "", time: datetime | None = None) -> Arrival:
        """What is not said comes from the name: "coil-7/p12.png" is part p12 of batch coil-7."""
        path, now = PurePosixPath(name), timezone.now()
        key = key or uuid.uuid4().hex
        return Arrival(
            self.product,
            source,
            key,
            part=self.part or codes.from_name(path.stem) or key[-12:],
            name=name,
            batch=self.batch or codes.from_name(path.parent.name),
            station=self.station,
            time=min(time or now, now),
        )


def inspect_file(arrival: Arrival, data: bytes) -> tuple[Record, bool]:
    """Its record, and whether that is new."""
    product = arrival.product
    version = inspectors.model_of(product)
    with inspectors.turn(len(data)):
        image = decode_picture(data, arrival.name)
        result, version = inspectors.inspect(product, image, version)
    heat = None if result.heat is None else heat_png(result.heat, product.max_anomaly)
    record, new = make_record(arrival, Finding(result, version, data, image, heat))
    if not new and record.digest != pictures.digest_of(data):
        raise KeyReused
    return record, new
