import pytest
from django.utils import translation
from django.utils.translation import gettext

from tests.reviews import jpeg
from tests.workshops import IN_PRESS
from twin.alarms import actions
from twin.alarms.models import RAISED_KINDS, STEP_KINDS, Kind
from twin.alarms.raising import close_alarms, open_alarm
from twin.alarms.wording import measure
from twin.history.periods import Span
from twin.history.timeline import timeline
from twin.live.cameras import Picture, keep_picture


def skip(workshop, step="tighten", kind=Kind.STEP_SKIPPED):
    return open_alarm(workshop, kind, "press", "Bench", lambda: gettext("Offline"), about=step, link="/there/")


def shown(live, people=()):
    return [alarm["kind"] for alarm in live.run(1, list(people)).snapshot["alarms"]]


def test_a_raised_alarm_is_shown_until_it_is_closed_even_over_a_restart(workshop, live):
    live.run(1, [])
    skip(workshop)
    assert shown(live) == ["step_skipped"]
    live.restart()
    live.run(20, [])
    assert shown(live) == ["step_skipped"]
    assert close_alarms(workshop, STEP_KINDS, "other") == 0
    assert close_alarms(workshop, STEP_KINDS, "press") == 1
    assert shown(live) == []


def test_raising_again_makes_no_second_alarm_but_another_step_does(workshop):
    assert skip(workshop).pk == skip(workshop).pk != skip(workshop, "oil").pk
    assert close_alarms(workshop, Kind.STEP_SKIPPED, about="oil") == 1
    assert workshop.alarms.filter(closed=None).get().about == "tighten"


def test_it_is_read_in_the_readers_language_and_links_to_its_cause(workshop, client_as):
    alarm = skip(workshop)
    with translation.override("zh-hans"):
        assert measure(alarm) == gettext("Offline") != "Offline"
    page = client_as("viewer").get(f"/workshops/hall/alarms/{alarm.pk}/").text
    assert "Step skipped: Bench" in page
    assert 'href="/there/"' in page


def test_crowding_comes_before_every_raised_kind_and_is_not_closed_with_them(workshop, live):
    for kind in RAISED_KINDS:
        skip(workshop, kind=kind)
    live.run(8, IN_PRESS)
    assert shown(live, IN_PRESS)[0] == "max_people"
    assert close_alarms(workshop, Kind, "press") == len(RAISED_KINDS)
    assert shown(live, IN_PRESS) == ["max_people"]
    with pytest.raises(ValueError, match="engine"):
        skip(workshop, kind=Kind.MAX_PEOPLE)


def test_it_keeps_a_picture_from_the_cameras_that_it_names(workshop, live):
    live.run(1, [])
    alarm = open_alarm(workshop, Kind.STEP_FORBIDDEN, "bench", "Bench", str, cameras=["ceiling"])
    keep_picture("hall", "ceiling", Picture(jpeg(), (320, 200), [], alarm.opened.timestamp()))
    live.run(1, [])
    assert alarm.evidence.get().camera_slug == "ceiling"


def test_a_shelf_silences_it(workshop, live):
    actions.shelve(skip(workshop), None, 24 * 60, "trial run")
    assert skip(workshop, "oil").announced is None


def test_production_alarms_leave_no_mark_on_the_replay(workshop):
    now = int(skip(workshop).opened.timestamp())
    assert timeline(workshop, Span(now - 60, now + 60))["alarms"] == []
