"""Whether a zone is verified, and why not."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from twin.layout.models import Workshop
from twin.walktests.basis import Lapse, Setup, current_setup
from twin.walktests.models import WalkTest

REASONS = {
    "untested": gettext_noop("No walk test has been signed off."),
    "withdrawn": gettext_noop("%(subject)s withdrew the sign-off."),
    "moved": gettext_noop("The camera “%(subject)s” has moved since the walk test."),
    "zone": gettext_noop("The zone was redrawn after the walk test."),
    "gone": gettext_noop("The camera “%(subject)s” no longer sees this zone."),
    "recalibrated": gettext_noop("The camera “%(subject)s” was recalibrated after the walk test."),
    "source": gettext_noop("The camera “%(subject)s” has had another source since the walk test."),
    "added": gettext_noop("The camera “%(subject)s” was not part of the walk test."),
    "obstructed": gettext_noop("Walls or machines now hide more of the zone than during the walk test."),
}


@dataclass(frozen=True)
class Standing:
    test: WalkTest | None  # the newest signed one
    lapse: Lapse | None

    @property
    def verified(self) -> bool:
        return self.lapse is None

    @property
    def reason(self) -> str:
        return explain(self.lapse)


def explain(lapse: Lapse | None) -> str:
    return gettext(REASONS[lapse.cause]) % {"subject": lapse.subject} if lapse else ""


def lapse_of(test: WalkTest | None, setup: Setup) -> Lapse | None:
    """Why a test says nothing about the present set-up; None while it does."""
    if test is None:
        return Lapse("untested")
    return Lapse(test.lapse, test.lapse_subject) if test.lapse else setup.change_since(test.zone, test.basis)


def signed_tests(workshop: Workshop) -> QuerySet[WalkTest]:
    """The newest signed test of each zone."""
    return workshop.walk_tests.filter(signed__isnull=False, superseded=False)


def standings(workshop: Workshop, setup: Setup | None = None) -> dict[str, Standing]:
    setup = setup or current_setup(workshop)
    tests = {test.zone: test for test in signed_tests(workshop)}
    return {zone: Standing(tests.get(zone), lapse_of(tests.get(zone), setup)) for zone in setup.zones}
