"""The demo's scanning rig."""

from inspection.quality.models import Product
from inspection.quality.stations import set_up_station
from inspection.rig.models import Rig, ScanPlan
from inspection.rig.paths import Layout
from inspection.rig.plans import save_plan
from inspection.rig.rigs import save_rig
from simulator.rig import camera
from simulator.rig.machine import TRAVEL_MM
from twin.layout.models import Workshop
from twin.plan.cameras import Camera
from twin.plan.shapes import Point, Workstation
from twin.plan.workshop import Plan

STATION, CAMERA = "plate-scanner", "rig-camera"
ACTOR = "simulator"
WHOLE_PLATE = Layout(
    plate_mm=camera.PLATE_MM, view_mm=camera.VIEW_MM, origin_mm=camera.CORNER_MM, overlap=0.25, feed=9000
)


def with_rig(plan: Plan, position: Point = (28.5, 7.0)) -> Plan:
    station = Workstation(slug=STATION, name="Plate scanner", position=position, kind="inspection")
    lens = Camera(
        slug=CAMERA, name="Rig camera", image_size=camera.VIEW_PX, fps=5, source=camera.SOURCE, counts_people=False
    )
    return plan.model_copy(update={"workstations": (*plan.workstations, station), "cameras": (*plan.cameras, lens)})


def install_rig(workshop: Workshop, product: Product) -> Rig:
    set_up_station(workshop, STATION, ACTOR, product=product, camera=CAMERA)
    travel = {"x_max": TRAVEL_MM[0], "y_max": TRAVEL_MM[1], "max_feed": 30_000, "jog_feed": 4800, "settle_s": 0.2}
    rig = save_rig(Rig(workshop=workshop, station=STATION, name="Plate scanner", simulated=True, **travel), ACTOR)
    save_plan(ScanPlan(rig=rig, name="Plate 400 × 300"), WHOLE_PLATE, ACTOR)
    return rig
