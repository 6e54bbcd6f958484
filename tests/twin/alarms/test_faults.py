import pytest

from tests.workshops import hall_document
from twin.alarms import actions
from twin.alarms.disagreements import Disagreements
from twin.alarms.faults import Faults
from twin.alarms.models import Alarm
from twin.alarms.wording import measure
from twin.plan.files import parse_plan

CEILING = hall_document()["cameras"][0]
NINETEEN = parse_plan(hall_document(cameras=[{**CEILING, "slug": f"c{n}", "name": f"Camera {n}"} for n in range(19)]))


class Hall:
    """Nineteen cameras' health, without an engine."""

    def __init__(self, watcher=Faults):
        self.watcher, self.time, self.episodes, self.plan = watcher([]), 0.0, {}, NINETEEN

    def run(self, seconds, statuses=None, unseen=(), disagrees=()):
        for _ in range(round(seconds * 5)):
            self.time += 0.2
            snapshot = {
                "time": self.time,
                "cameras": {
                    camera.slug: {"status": (statuses or {}).get(n, "ok"), "disagrees": n in disagrees}
                    for n, camera in enumerate(self.plan.cameras)
                },
                "zones": {zone.slug: {"covered": zone.slug not in unseen} for zone in self.plan.zones},
            }
            self.episodes |= {episode.key: episode for episode in self.watcher.follow(self.plan, snapshot)}
        return [(each.kind, each.name, each.closed is None) for each in self.episodes.values()]


def test_lights_out_is_one_alarm_though_the_cameras_notice_one_by_one():
    hall = Hall()
    hall.run(1)
    for dark in range(1, 20):
        hall.run(0.4, dict.fromkeys(range(dark), "dark"), unseen=["press", "store"][: dark // 9])
    assert hall.run(60, dict.fromkeys(range(19), "dark"), ["press", "store"]) == [
        ("camera", "Camera 0, Camera 1 +17", True)
    ]
    assert [len(episode.faults) for episode in hall.episodes.values()] == [21]
    assert not hall.run(11)[0][2]


def test_a_later_fault_is_not_hidden_in_an_old_alarm():
    hall = Hall()
    hall.run(1)
    hall.run(5, {0: "offline", 1: "offline"})
    hall.run(60, {0: "offline"})
    assert hall.run(2, {0: "offline", 1: "frozen"}) == [
        ("camera", "Camera 0, Camera 1", True),
        ("camera", "Camera 1", True),
    ]


def test_a_camera_that_comes_and_goes_is_one_alarm_and_a_blink_is_none():
    hall = Hall()
    hall.run(1)
    hall.run(0.6, {3: "lagging"})
    assert hall.run(5) == []
    for _ in range(10):
        hall.run(2, {3: "offline"})
        hall.run(6)
    assert hall.run(5) == [("camera", "Camera 3", False)]


def test_cameras_get_time_to_start_but_not_for_ever():
    hall = Hall()
    assert hall.run(25, dict.fromkeys(range(19), "offline"), ["press"]) == []
    assert hall.run(10, {4: "offline", 5: "uncalibrated"}) == [("camera", "Camera 4", True)]


def test_a_zone_that_working_cameras_do_not_cover_is_an_alarm():
    assert Hall().run(35, unseen=["store"]) == [("unseen", "Store", True)]


def test_a_camera_that_disagrees_asks_until_it_is_recalibrated():
    hall = Hall(Disagreements)
    hall.run(1, {5: "moved"}, disagrees=[2, 5])
    assert hall.run(60) == [("recalibrate", "Camera 2", True)]
    cameras = tuple(camera.model_copy(update={"calibration": None}) for camera in hall.plan.cameras)
    hall.plan = hall.plan.model_copy(update={"cameras": cameras})
    assert hall.run(0.2) == [("recalibrate", "Camera 2", False)]


@pytest.mark.parametrize(("people", "status", "word"), [(None, "ok", "Offline"), ((), "dark", "Dark")])
def test_a_failed_camera_alarms_within_five_seconds_and_once_across_a_restart(live, sent, people, status, word):
    live.run(1)
    assert [alarm["kind"] for alarm in live.run(5, people, status).snapshot["alarms"]] == ["camera"]
    assert measure(Alarm.objects.get()) == f"{word}: Ceiling. Cannot be seen: Press, Store."
    live.restart()
    live.run(35, people, status)
    assert live.run(11).snapshot["alarms"] == []
    assert sent() == ["opened", "closed"]


def test_shelving_a_fault_covers_its_return(live):
    live.run(1)
    live.run(5, None)
    actions.shelve(Alarm.objects.get(), "safety", 60, "Cleaning the lens")
    live.run(11)
    assert live.run(5, (), "blocked").snapshot["alarms"] == []
    assert Alarm.objects.count() == 2
