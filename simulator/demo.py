"""The workshop that ``serve --demo`` opens."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from simulator.bench_demo import install_benches
from simulator.feeds import demo_source
from simulator.hall import demo_plan
from simulator.inspection_demo import demo_product, install_inspection, with_inspection
from simulator.past import write_past
from simulator.rig.demo import install_rig, with_rig
from twin.layout.models import Workshop
from twin.layout.plans import create_workshop
from vision.errors import InputError

PAST = timedelta(days=7)


@transaction.atomic
def install_demo() -> Workshop:
    """Add the demo with a week behind it. Once it is there it is left alone, with whatever people changed in it."""
    plan = demo_plan()
    if workshop := Workshop.objects.filter(slug=plan.slug).first():
        if not workshop.plan.simulated:
            raise InputError("The demo needs the short name “%(slug)s”, which a real workshop has.", slug=plan.slug)
        return workshop
    cameras = tuple(camera.model_copy(update={"source": demo_source(camera.slug)}) for camera in plan.cameras)
    plan = plan.model_copy(update={"cameras": cameras})
    plan = with_inspection(plan)
    plan = with_rig(plan)
    now = timezone.now()
    since = (now - PAST).replace(minute=0, second=0, microsecond=0)
    workshop = create_workshop(plan, "simulator", since=since)
    write_past(workshop, int(since.timestamp()), int(now.timestamp()))
    install_benches(workshop)
    install_inspection(workshop)
    install_rig(workshop, demo_product(workshop))
    return workshop
