"""Running a walk test and signing it off."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from twin.accounts.audit import Actor, actor_name, record
from twin.layout.models import Workshop
from twin.walktests.basis import Setup
from twin.walktests.models import Pose, Step, WalkTest
from twin.walktests.results import results_of
from twin.walktests.verification import explain, lapse_of, signed_tests
from vision.errors import InputError

LEAD_S = 5.0  # to get down
HOLD_S = 10.0
LONGEST_WALK_S = 30 * 60
MOST_STEPS = 100


def unsigned_test(workshop: Workshop, zone: str) -> WalkTest | None:
    return workshop.walk_tests.filter(zone=zone, signed=None).first()


@transaction.atomic
def begin_step(workshop: Workshop, setup: Setup, zone: str, pose: Pose, now: float) -> Step:
    """Start walking, crouching or lying, in the test in progress or in a new one. It ends the step before it."""
    basis = setup.basis(zone)
    if not basis["cameras"]:
        raise InputError("No calibrated camera sees this zone, so there is nothing to test yet.")
    test, _ = workshop.walk_tests.get_or_create(zone=zone, signed=None, defaults={"basis": basis})
    _check_current(test, setup)
    if test.steps.count() >= MOST_STEPS:
        raise InputError("A walk test has at most %(count)s steps. Sign it off or start again.", count=MOST_STEPS)
    end_step(workshop, zone, now)
    if pose == Pose.WALK:
        return test.steps.create(pose=pose, starts=now, ends=now + LONGEST_WALK_S)
    return test.steps.create(pose=pose, starts=now + LEAD_S, ends=now + LEAD_S + HOLD_S)


def end_step(workshop: Workshop, zone: str, now: float) -> None:
    running = Step.objects.filter(test__workshop=workshop, test__zone=zone, ends__gt=now)
    running.filter(starts__gt=now).delete()
    running.update(ends=now)


def discard_test(workshop: Workshop, zone: str) -> None:
    workshop.walk_tests.filter(zone=zone, signed=None).delete()


@transaction.atomic
def sign_off(workshop: Workshop, setup: Setup, zone: str, note: str, actor: Actor, now: float) -> WalkTest:
    test = workshop.walk_tests.select_for_update().filter(zone=zone, signed=None).first()
    if test is None:
        raise InputError("No walk test is in progress in this zone.")
    _check_current(test, setup)
    if test.steps.filter(ends__gt=now).exists():
        raise InputError("Finish the step in progress first.")
    results = results_of(test, setup)
    if len(results.done) < len(Pose):
        raise InputError("Someone must walk, crouch and lie down in the zone, alone, before it can be signed off.")
    if results.concerns and not note:
        raise InputError("The test raised concerns. Write down why they are acceptable, or what is done about them.")
    signed_tests(workshop).filter(zone=zone).update(superseded=True)
    test.signed, test.signed_by, test.note = timezone.now(), actor_name(actor)[:150], note
    test.save(update_fields=["signed", "signed_by", "note"])
    changes = {
        gettext_noop("note"): (None, note or None),
        gettext_noop("concerns"): (None, " ".join(results.concerns) or None),
    }
    record(actor, gettext_noop("Walk test signed off"), setup.zones[zone].name, changes, workshop)
    return test


@transaction.atomic
def withdraw_sign_off(workshop: Workshop, setup: Setup, zone: str, actor: Actor) -> None:
    standing = signed_tests(workshop).filter(zone=zone, lapse="")
    if standing.update(lapse="withdrawn", lapse_subject=actor_name(actor)[:150]):
        record(actor, gettext_noop("Walk test withdrawn"), setup.zones[zone].name, workshop=workshop)


def _check_current(test: WalkTest, setup: Setup) -> None:
    if lapse := lapse_of(test, setup):
        raise InputError("This test is out of date; start again. %(reason)s", reason=explain(lapse))
