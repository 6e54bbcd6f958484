import numpy as np
import pytest
from scipy.spatial.distance import pdist

from simulator.bodies import Bodies
from simulator.sensor import PERFECT, Sensor
from tests.scenes import floor
from tests.twin.cameras.conftest import HALL
from twin.cameras.estimation import estimate
from twin.layout.plans import edit_plan
from twin.plan.cameras import Camera
from twin.plan.files import parse_plan, plan_document
from vision.camera import CameraModel

ESTIMATE = f"{HALL}cameras/ceiling/calibration/estimate/"
PLACES = np.random.default_rng(0).uniform((3, 1), (9, 7), (30, 2))


def boxes_of(model):
    sensor = Sensor(floor(), model)
    return [list(box) for place in PLACES for box in sensor.boxes(Bodies.placed([place]), PERFECT, 0)]


def seen(model=None):
    model = model or CameraModel.looking_at((6, -5, 4), (6, 4, 0), 65, (1280, 720))
    return {"boxes": boxes_of(model), "image_size": model.image_size}


@pytest.mark.parametrize(
    ("height_m", "size"), [(2.5, (1280, 720)), (4, (640, 480)), (8, (1280, 720)), (4, (720, 1280))]
)
def test_people_give_a_usual_camera_its_height_and_scale_despite_a_coat(height_m, size):
    truth = CameraModel.looking_at((6, -5, height_m), (6, 4, 0), 65 if size[0] > size[1] else 40, size)
    found = estimate(boxes_of(truth) + [[100, 100, 200, 300, 0.9]] * 100, size, (0, 0))
    model = Camera(slug="a", name="A", image_size=size, calibration=found).model()
    placed = model.to_floor(truth.project(np.column_stack([PLACES, np.zeros(len(PLACES))])))
    assert model.position[2] == pytest.approx(height_m, rel=0.2)
    assert np.median(pdist(placed) / pdist(PLACES)) == pytest.approx(1, abs=0.2)
    assert np.abs(placed.mean(axis=0)).max() < 1.5


def test_an_estimate_is_marked_as_one_wherever_it_goes(safety, workshop):
    assert "estimated" not in str(plan_document(workshop.plan))
    assert safety.post(ESTIMATE, seen()).status_code == 200
    workshop.refresh_from_db()
    assert safety.get(f"{HALL}cameras/ceiling/").json()["estimated"]
    assert parse_plan(plan_document(workshop.plan)).cameras[0].estimated


def test_an_estimate_needs_people_and_a_bare_floor(safety, workshop):
    assert "Too few people" in safety.post(ESTIMATE, seen() | {"boxes": []}).text
    walled = plan_document(workshop.plan) | {"walls": [{"start": (0, 0), "end": (5, 0)}]}
    edit_plan(workshop, lambda plan: parse_plan(walled), None)
    assert "Mark spots instead" in safety.post(ESTIMATE, seen()).text
