"""Where each camera stands with the person detector, for the pages and the API."""

from dataclasses import dataclass
from typing import Literal

from hitl.people.agreement import Agreement, agreements
from hitl.people.auditing import ASKED
from hitl.people.commissioning import fitted_cameras, frames_wanted, progress_of
from hitl.people.labelling import waiting
from hitl.people.models import Tuning
from twin.layout.models import Workshop

Stage = Literal["idle", "collecting", "hurrying", "booked"]


@dataclass(frozen=True)
class Standing:
    camera: str
    name: str
    fitted: bool
    stage: Stage
    frames: int  # labelled, with people in them
    frames_waiting: int
    frames_wanted: int
    fell_short: bool
    checking: bool
    agreement: Agreement


def standings(workshop: Workshop) -> list[Standing]:
    """For the cameras that count people."""
    plan, commissions = workshop.plan, {each.camera: each for each in workshop.commissions.all()}
    progress, agreed = progress_of(workshop, list(commissions.values())), agreements(workshop)
    fitted, automatic = fitted_cameras(workshop), Tuning.of(workshop).fit_automatically
    checking = set(waiting(workshop).filter(key=ASKED).values_list("camera", flat=True))

    def stage(camera: str) -> Stage:
        if (commission := commissions.get(camera)) is None:
            return "idle"
        return (
            "booked"
            if commission.booked
            else "hurrying"
            if commission.hurry_until
            else "collecting"
            if automatic
            else "idle"
        )

    return [
        Standing(
            camera=camera.slug,
            name=camera.name,
            fitted=camera.slug in fitted,
            stage=stage(camera.slug),
            frames=len(progress[camera.slug].peopled),
            frames_waiting=len(progress[camera.slug].waiting),
            frames_wanted=frames_wanted(plan),
            fell_short=camera.slug in commissions and commissions[camera.slug].fell_short,
            checking=camera.slug in checking,
            agreement=agreed.get(camera.slug, Agreement()),
        )
        for camera in plan.cameras
        if camera.counts_people
    ]
