import time

from tests.pasts import raise_alarm, remember, unix
from tests.workshops import IN_PRESS
from twin.history.bulk import Outage
from twin.history.frames import read_frames
from twin.history.locks import lock_period
from twin.history.models import Chunk
from twin.layout.plans import edit_plan

API = "/api/v1/workshops/hall/history/"
START = unix("2026-03-02 09:00")


def test_frames_come_at_the_step_asked_for_and_gaps_are_left_out(workshop, api_as):
    remember(workshop, START + 50, (15, IN_PRESS[:1]), (5, IN_PRESS[:2]))
    frames = api_as("viewer").get(API + "frames/", {"start": START + 40, "count": 8, "step_s": 5}).json()["frames"]
    assert [(frame["time"] - START, len(frame["people"])) for frame in frames] == [(50, 1), (55, 1), (60, 1), (65, 2)]


def test_a_frame_has_the_alarms_as_they_stood_then(workshop):
    remember(workshop, START, (30, IN_PRESS[:3]))
    raise_alarm(workshop, START + 5, lasted_s=17, wait_s=10)
    shown = [[alarm["acknowledged"] for alarm in frame["alarms"]] for frame in read_frames(workshop, START + 1, 4, 8)]
    assert shown == [[], [False], [True], []]


def test_a_frame_names_the_plan_and_limit_of_its_time(workshop):
    now = int(time.time())
    remember(workshop, now - 100, (1, IN_PRESS[:3]))
    roomier = workshop.plan.zones[0].model_copy(update={"max_people": 9})
    edit_plan(workshop, lambda plan: plan.model_copy(update={"zones": (roomier,)}), None)
    remember(workshop, now + 200, (1, IN_PRESS[:3]))
    frames = read_frames(workshop, now - 100, 31, 10)
    assert [(frame["plan_version"], frame["zones"]["press"]["limit"]) for frame in frames] == [(1, 2), (2, 9)]


def test_a_damaged_minute_is_a_gap_and_not_an_empty_floor(workshop):
    remember(workshop, START, (180, IN_PRESS[:1]))
    Chunk.objects.filter(start=START).update(positions=b"\x01broken")
    Chunk.objects.filter(start=START + 60).update(states=b"")
    assert [frame["time"] - START for frame in read_frames(workshop, START, 18, 10)] == list(range(120, 180, 10))


def test_the_timeline_has_gaps_to_the_second_with_alarms_locks_and_the_way_out(workshop, api_as):
    remember(workshop, START - 86400, (7, []))
    remember(workshop, START + 10, (100, IN_PRESS[:2]), outages=[Outage(20, 30, ["ceiling"], ["store"])])
    remember(workshop, START + 113, (7, []))
    alarm = raise_alarm(workshop, START + 20)
    raise_alarm(workshop, START + 9000)
    lock_period(workshop, START + 60, START + 120, "Near miss", None)
    timeline = api_as("viewer").get(API + "timeline/", {"start": START, "end": START + 600}).json()
    assert timeline["recorded"] == [[START + 10, START + 110], [START + 113, START + 120]]
    assert timeline["people"][108:115] == [2, 2, None, None, None, 0, 0]
    assert (timeline["partial"], timeline["locked"]) == ([[START + 30, START + 40]], [[START + 60, START + 120]])
    assert [(mark["id"], mark["title"]) for mark in timeline["alarms"]] == [(alarm.pk, "Too many people: Press")]
    assert (timeline["earlier"], timeline["later"], timeline["later_alarm"]) == (START - 86394, None, START + 9000)
