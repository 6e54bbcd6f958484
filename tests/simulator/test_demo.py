from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from simulator.demo import install_demo
from simulator.feeds import Stage
from simulator.observations import observe
from tests.waiting import wait_for
from tests.workshops import set_source
from twin.engine import Engine
from twin.history.models import Hour
from twin.history.store import read_chunks
from twin.layout.plans import create_workshop
from twin.workstations.models import Cycle
from vision.errors import InputError


def test_the_demo_comes_with_a_week_whose_alarms_match_its_counts_and_is_installed_once(db):
    workshop = install_demo()
    alarms = list(workshop.alarms.all())
    assert workshop.plan.simulated
    assert Hour.objects.count() == 7 * 24 + 1
    assert alarms[-1].opened < timezone.now() - timedelta(days=4)
    assert 20 < len(alarms) < 150
    assert {"max_people", "no_entry", "camera"} <= {alarm.kind for alarm in alarms}
    assert all(alarm.simulated and alarm.closed and alarm.acknowledged < timezone.now() for alarm in alarms)

    alarm = next(alarm for alarm in alarms if alarm.kind == "max_people")
    history = read_chunks(workshop, int(alarm.opened.timestamp()), int(alarm.closed.timestamp()), "states")
    _, name, count, *_ = history["zones"]
    assert count[name == history.index(alarm.subject)].max() == alarm.peak > alarm.limit

    outcomes = Counter(Cycle.objects.filter(bench__slug="assembly-station-2").values_list("outcome", flat=True))
    assert outcomes["complete"] > 5 * outcomes["deviated"] > 0

    set_source(workshop, "roof-a1", "")
    assert install_demo() == workshop
    assert workshop.alarms.count() == len(alarms)
    assert workshop.camera_links.get(slug="roof-a1").source == ""


def test_a_real_workshop_called_demo_is_not_taken_over(db, plan):
    create_workshop(plan.model_copy(update={"slug": "demo"}), "admin")
    with pytest.raises(InputError, match="a real workshop"):
        install_demo()


def test_the_first_alarm_of_the_demo_is_the_press_cell_within_half_a_minute():
    world = Stage().world
    engine, alarming, due = Engine(world.plan), set(), 0.2
    for arrival, observation in observe(world):
        if arrival > 30:
            break
        if arrival > due:
            alarming |= {(held.kind, held.subject) for held in engine.step(due).judgement.conditions}
            due += 0.2
        engine.observe(observation, arrival)
    assert alarming == {("max_people", "press-cell")}


def test_serve_demo_watches_nineteen_cameras_and_raises_an_alarm(server):
    api = server.start("--demo").api("viewer")

    def snapshot():
        return api.get("workshops/demo/snapshot/").json()

    def crowded():
        return any(alarm["kind"] == "max_people" for alarm in snapshot().get("alarms", []))

    wait_for(crowded, "a zone over its limit", timeout=150, every=0.5)
    wait_for(lambda: {camera["status"] for camera in snapshot()["cameras"].values()} == {"ok"}, "every camera")
    assert sum(camera.get("counts_people", True) for camera in snapshot()["cameras"].values()) == 19
    for station in ("assembly-station-2", "sewing-station"):
        wait_for(lambda slug=station: "progress" in snapshot()["stations"][slug], f"a step at {station}")
    assert len(snapshot()["people"]) > 30
    picture = "workshops/demo/cameras/roof-b2/picture/"
    assert wait_for(lambda: api.get(picture).content, "a picture").startswith(b"\xff\xd8")
