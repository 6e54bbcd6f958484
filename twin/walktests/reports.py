"""A zone's verification and its walk test, as the API gives them."""

from pydantic import BaseModel

from twin.layout.models import Workshop
from twin.plan.shapes import Point
from twin.walktests.basis import Setup
from twin.walktests.conduct import unsigned_test
from twin.walktests.following import Loss
from twin.walktests.models import WalkTest
from twin.walktests.results import REACH_M, results_of
from twin.walktests.verification import explain, lapse_of, signed_tests


class Verification(BaseModel):
    verified: bool
    reason: str  # why it is not


class WalkStep(BaseModel):
    pose: str
    running: bool
    starts_in_s: float  # spans, not times, since a phone's clock may be off
    ends_in_s: float
    state: str
    last: Point | None
    seen_s: float
    lost_s: float
    crowded_s: float
    spots: list[Point]
    losses: list[Loss]


class WalkTestReport(BaseModel):
    signed: float | None
    signed_by: str
    note: str
    outdated: str  # why it no longer fits the set-up
    walked_share: float
    done: list[str]
    concerns: list[str]
    steps: list[WalkStep]


class ZoneVerification(Verification):
    reach_m: float = REACH_M
    test: WalkTestReport | None  # the one in progress, or else the newest signed one


def zone_verification(workshop: Workshop, setup: Setup, zone: str, now: float) -> ZoneVerification:
    signed = signed_tests(workshop).filter(zone=zone).first()
    lapse, shown = lapse_of(signed, setup), unsigned_test(workshop, zone) or signed
    report = _report(shown, setup, now) if shown else None
    return ZoneVerification(verified=lapse is None, reason=explain(lapse), test=report)


def _report(test: WalkTest, setup: Setup, now: float) -> WalkTestReport:
    results = results_of(test, setup)
    return WalkTestReport(
        signed=test.signed.timestamp() if test.signed else None,
        signed_by=test.signed_by,
        note=test.note,
        outdated=explain(lapse_of(test, setup)),
        walked_share=round(results.walked_share, 3),
        done=[pose.value for pose in results.done],
        concerns=results.concerns,
        steps=[
            WalkStep(
                pose=step.pose,
                running=now < step.ends,
                starts_in_s=max(0, step.starts - now),
                ends_in_s=max(0, step.ends - now),
                lost_s=record.lost_s,
                **dict(record),
            )
            for step, record in results.steps
        ],
    )
