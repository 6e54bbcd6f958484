"""Who decides a record, and what each decision does."""

from datetime import timedelta

import pytest
from django.db.models import Sum
from django.utils import timezone

from hitl.review.models import Labelled, Sample
from hitl.training.models import Run
from inspection.quality import library, opinions, shadow, teaching
from inspection.quality.models import Record, Tally
from inspection.quality.overrides import override, recheck
from inspection.quality.products import change_product, set_rules
from tests.inspections import SMALL, outcome, recorded, result, review, story
from twin.jobs.models import Job
from twin.registry.models import Version
from vision.errors import InputError


@pytest.fixture
def central(product):
    return Version.objects.create(**product.central_slot.fields, number=1, checksum="c" * 64, size_bytes=1, live=True)


def test_a_confident_verdict_stands_and_reaches_the_line_once(product, station, sent):
    set_rules(product, [{"label": "scratches", "up_to_mm": 12, "route": "rework"}], None)
    small, large = (recorded(product, result("scratches", length), station=station) for length in (24, 26))
    good = recorded(product, station=station)
    assert list(map(outcome, [small, large, good])) == [("fail", "rework"), ("fail", "hold"), ("pass", "next")]
    assert (good.shift, good.station, good.version.name, story(good)) == ("all", "gate", "v1", [("inspected", "edge")])
    assert sent() == [("fail", "rework", True), ("fail", "hold", True), ("pass", "next", True)]
    assert not Sample.objects.exists()


def test_a_late_pass_is_held_until_a_person_releases_it_and_moves_no_diverter(product, station, sent):
    record = recorded(product, station=station, time=timezone.now() - timedelta(seconds=11))
    assert (outcome(record), record.late, story(record)[-1]) == (("pass", "hold"), True, ("late", "system"))
    override(record, "qc", "routed", "It is still at the gate", route="next")
    assert sent() == [("pass", "hold", False), ("pass", "next", False)]


def test_with_no_central_model_a_doubt_goes_to_a_person_whose_boxes_meet_the_rules(product):
    set_rules(product, [{"label": "patches", "up_to_mm": 10, "route": "rework"}], None)
    record = recorded(product, result("scratches", 50, "unsure"))
    assert outcome(record) == ("review", "hold") and not Job.objects.exists()
    assert outcome(review(record, "patches", [(0, 0, 18, 18)])) == ("fail", "rework")
    assert (record.model_label, record.label, record.part.standing) == ("scratches", "patches", "fail")
    assert story(record) == [("inspected", "edge"), ("reviewed", "person")]


def test_the_central_model_settles_a_doubt_before_the_line_hears_of_it(product, station, central, sent):
    record = recorded(product, result("scratches", reason="unsure"), station=station)
    assert Job.objects.count() == 1 and not library.open_items(record) and sent() == []
    for _ in range(2):
        opinions.take_opinion(record, result("patches"), central)
    assert story(record) == [("inspected", "edge"), ("second_opinion", "central")]
    assert sent() == [("fail", "hold", True)]
    assert Sample.objects.values_list("label", "labelled").get() == ("patches", Labelled.MODEL)


def test_what_is_unknown_or_still_doubtful_goes_to_a_person(product, central):
    unknown, doubtful = (recorded(product, result("patches", reason=reason)) for reason in ("unknown", "unsure"))
    opinions.take_opinion(doubtful, result("patches", reason="unsure"), central)
    assert Job.objects.count() == 1
    assert [library.open_items(each).get().reason for each in (unknown, doubtful)] == ["unknown", "unsure"]


def test_a_silent_centre_holds_the_part_at_its_deadline_and_hands_it_to_a_person_later(product, station, central, sent):
    answered, forgotten = (recorded(product, result(reason="unsure"), station=station) for _ in range(2))
    opinions.chase_opinions(timezone.now() + timedelta(seconds=10))
    assert sent() == [("review", "hold", True)] * 2
    opinions.take_opinion(answered, result(), central)
    assert sent()[2:] == [("pass", "hold", False)]
    opinions.chase_opinions(timezone.now() + timedelta(minutes=6))
    assert library.open_items(forgotten).count() == 1 and not library.open_items(answered)


def test_a_pass_that_is_picked_for_checking_goes_on_and_a_person_can_overturn_it(product):
    product.audit_share = 1
    record = recorded(product)
    assert outcome(record) == ("pass", "next") and record.passed_by
    assert outcome(review(record, "crazing")) == ("fail", "hold") and record.passed_by is None
    assert shadow.escapes_of(product).escaped == 1


def test_in_shadow_people_decide_until_the_escape_rate_is_shown(product):
    product = change_product(product, {"shadow": True, "max_escape_rate": 0.2}, None)
    good = recorded(product)
    assert (outcome(good), good.model_verdict, good.reason) == (("review", "hold"), "pass", "shadow")
    assert outcome(review(good, "good")) == ("pass", "next")
    review(recorded(product, result("patches", anomaly=None)), "patches")  # this model could pass nothing
    for number in range(1, 14):
        review(recorded(product, result("patches"), image=SMALL + number), "patches")
    with pytest.raises(InputError, match="13 defective parts, and it takes 14"):
        shadow.set_shadow(product, False, None)
    review(recorded(product, result("good", reason="unknown", anomaly=1.2, confidence=1)), "patches")
    shadow.set_shadow(product, False, None)
    assert outcome(recorded(product)) == ("pass", "next")
    assert {"max_anomaly": 1.2, "good_reviewed": 0, "defects_passed": 0.0714} in shadow.curve_of(product)
    assert not change_product(product, {"max_anomaly": 1.1}, None).shadow
    assert change_product(product, {"max_anomaly": 1.3}, None).shadow


def test_a_part_and_a_picture_are_each_evidence_once_and_an_escape_among_them_counts(product):
    product = change_product(product, {"shadow": True}, None)
    for number in range(3):
        review(recorded(product, result("patches"), "one", SMALL + 1 + number), "patches")
        review(recorded(product, result("patches"), f"copy-{number}"), "patches")
    assert shadow.escapes_of(product) == shadow.Escapes(2, 0, 0.05)
    review(recorded(product, result("good"), "one", SMALL + 9), "patches")
    assert shadow.escapes_of(product) == shadow.Escapes(2, 1, 0.05)


def test_a_tolerance_passes_no_part_with_a_tile_in_doubt(product, central):
    set_rules(product, [{"label": "scratches", "up_to_mm": 5, "verdict": "pass", "route": "next"}], None)
    seen, unseen = (recorded(product, result("scratches", 8, doubt=doubt)) for doubt in ("", "dark"))
    large = recorded(product, result("scratches", 40, doubt="dark"))
    assert list(map(outcome, [seen, unseen, large])) == [("pass", "next"), ("review", "hold"), ("fail", "hold")]
    assert library.open_items(unseen).get().reason == "dark"
    asked = recorded(product, result("scratches", 8, "unsure"))
    opinions.take_opinion(asked, result("scratches", 8, doubt="unsure"), central)
    assert outcome(asked) == ("review", "hold")


def test_a_corrected_label_trains_the_model_and_a_concession_does_not(product):
    conceded, *corrected = (recorded(product, result("scratches")) for _ in range(3))
    conceded = override(conceded, "qc", "conceded", "Hidden face")
    assert (outcome(conceded), conceded.label, conceded.part.standing) == (("pass", "next"), "scratches", "concession")
    assert not Sample.objects.exists() and not Run.objects.exists()
    for record in corrected:
        override(record, "qc", "corrected", "It is a patch", label="Patches")
    assert teaching.example_counts(product.slot) == {"patches": 2} and Run.objects.get().state == "booked"
    first, second = corrected[0].decisions.all()
    assert (first.label, second.label, second.by, second.note) == ("scratches", "patches", "qc", "It is a patch")


def test_a_blurred_picture_that_a_person_passes_is_not_learned(product):
    assert outcome(review(recorded(product, result(reason="blurred")), "good")) == ("pass", "next")
    assert not teaching.learnable(product.slot)


@pytest.mark.parametrize(
    ("label", "action", "fields", "refusal"),
    [
        ("patches", "conceded", {"reason": " "}, "Give a reason"),
        ("good", "conceded", {}, "Only a part that failed"),
        ("patches", "routed", {"route": "next"}, "only under concession"),
        ("patches", "corrected", {"label": "dent"}, "no class “dent”"),
        ("patches", "replaced", {}, "no later picture"),
    ],
)
def test_an_override_that_makes_no_sense_changes_nothing(product, label, action, fields, refusal):
    record = recorded(product, result(label))
    with pytest.raises(InputError, match=refusal):
        override(record, "qc", action, **{"reason": "Because"} | fields)
    assert len(story(record)) == 1


def test_the_canvas_cannot_overturn_a_verdict_or_concede_without_a_reason(product):
    record = recorded(product, result("patches"))
    recheck(record)
    for label, choices in (("good", {}), ("patches", {"route": "concession"})):
        with pytest.raises(InputError, match="reason"):
            review(record, label, **choices)
    assert review(record, "patches", route="concession", why="Agreed with the buyer").concession


def test_a_good_picture_does_not_hide_a_bad_one_of_the_same_part_until_a_person_says_so(product):
    bad, good = recorded(product, result("patches"), "P-1"), recorded(product, part="p-1")
    assert good.part == bad.part and good.part.standing == "fail"
    assert override(bad, "qc", "replaced", "Ground out").part.standing == "pass"


def test_the_tallies_follow_every_decision(product):
    review(recorded(product, result("patches", reason="unsure")), "good")
    override(recorded(product, result("patches")), "qc", "conceded", "Agreed")
    override(recorded(product), "qc", "rejected", "Bent", route="scrap")
    facets = ("verdict", "route", "label", "concession", "decided_by")
    for hours in (1, 24):
        tallied = Tally.objects.filter(hours=hours).values_list(*facets).annotate(total=Sum("count")).exclude(total=0)
        assert sorted(tallied) == sorted((*each, 1) for each in Record.objects.values_list(*facets))
