"""The demo's inspection station, and the product that it inspects."""

import tempfile
from pathlib import Path

from django.utils import timezone

from inspection.quality.models import Product, Route, Verdict
from inspection.quality.products import create_product, set_rules
from inspection.quality.stations import set_up_station
from simulator.inspection_past import ACTOR, coil_at, write_inspections
from simulator.steel import PART_WH
from simulator.steel_feed import PART_EVERY_S, SOURCE
from simulator.steel_model import steel_model
from twin.layout.models import Workshop
from twin.plan.cameras import Camera
from twin.plan.workshop import Plan
from twin.registry import versions

PRODUCT, STATION = "cold-rolled-sheet", "surface-inspection"
CAMERA = Camera(slug=STATION, name="Surface inspection", image_size=PART_WH, fps=1, counts_people=False, source=SOURCE)
RULES = (
    {"label": "scratches", "up_to_mm": 25, "verdict": Verdict.FAIL, "route": Route.REWORK},
    {"label": "scratches", "verdict": Verdict.FAIL, "route": Route.SCRAP},
    {"label": "patches", "verdict": Verdict.FAIL, "route": Route.REWORK},
    {"label": "inclusion", "verdict": Verdict.FAIL, "route": Route.SCRAP},
)


def demo_product(workshop: Workshop) -> Product:
    if product := workshop.products.filter(slug=PRODUCT).first():
        return product
    product = create_product(
        workshop, "Cold-rolled sheet", ACTOR, slug=PRODUCT, mm_per_px=0.5, shadow=False, audit_share=0.01
    )
    set_rules(product, RULES, ACTOR)
    with tempfile.TemporaryDirectory() as folder:
        version = versions.register(product.slot, steel_model(Path(folder) / "model"), ACTOR, note="Simulated steel")
    versions.deploy(version, ACTOR)
    return product


def with_inspection(plan: Plan) -> Plan:
    return plan.model_copy(update={"cameras": (*plan.cameras, CAMERA)})


def install_inspection(workshop: Workshop) -> None:
    product, now = demo_product(workshop), timezone.now()
    coil = f"{coil_at(now.astimezone(workshop.tzinfo))}-live"
    station = set_up_station(
        workshop, STATION, ACTOR, product=product, camera=CAMERA.slug, every_s=PART_EVERY_S, batch=coil
    )
    write_inspections(station, now)
