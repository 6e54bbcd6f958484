"""What a walk test has shown so far."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from scipy.spatial import KDTree

from twin.walktests.basis import Setup
from twin.walktests.following import Record
from twin.walktests.models import Pose, Step, WalkTest

REACH_M = 1.0  # floor this near to a spot where the walker was found counts as walked
ENOUGH_WALKED = 0.8
SHORTEST_POSE_S = 5.0


@dataclass(frozen=True)
class Results:
    steps: list[tuple[Step, Record]]
    walked_share: float
    done: list[Pose]  # a test needs all three
    concerns: list[str]  # signing in spite of these takes a note


def results_of(test: WalkTest, setup: Setup) -> Results:
    steps = [(step, Record.model_validate(step.record)) for step in test.steps.all()]
    by_pose = {pose: [record for step, record in steps if step.pose == pose] for pose in Pose}
    spots = [spot for record in by_pose[Pose.WALK] for spot in record.spots]
    done, walked_share = [], 0.0
    if spots:
        done.append(Pose.WALK)
        distances_m = KDTree(spots).query(setup.coverage.walkable_spots(test.zone))[0]
        walked_share = float(np.mean(distances_m <= REACH_M))
    for pose in (Pose.CROUCH, Pose.LIE):
        if any(record.seen_s + record.lost_s >= SHORTEST_POSE_S for record in by_pose[pose]):
            done.append(pose)
    losses = {pose: sum(len(record.losses) for record in records) for pose, records in by_pose.items()}
    concerns = _loss_concerns(losses)
    if spots and walked_share < ENOUGH_WALKED:
        concerns.append(_("Only %(percent)s%% of the zone was walked.") % {"percent": int(100 * walked_share)})
    if test.basis["share"] < setup.plan.covered_share:
        concerns.append(
            _("The cameras see only %(percent)s%% of the zone.") % {"percent": int(100 * test.basis["share"])}
        )
    return Results(steps, walked_share, done, concerns)


def _loss_concerns(losses: dict[Pose, int]) -> list[str]:
    concerns = []
    if count := losses[Pose.WALK]:
        sentence = ngettext("The walker was lost %(count)s time.", "The walker was lost %(count)s times.", count)
        concerns.append(sentence % {"count": count})
    if losses[Pose.CROUCH]:
        concerns.append(_("Someone crouching was lost: a person who crouches here may not be counted."))
    if losses[Pose.LIE]:
        concerns.append(_("Someone lying down was lost: a person who has fallen here may not be counted."))
    return concerns
