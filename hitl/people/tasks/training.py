"""Fitting the person detector to a workshop's library."""

from collections import Counter
from dataclasses import replace

from django.conf import settings
from django.utils.module_loading import import_string

from hitl.people.scoring import part
from hitl.training.trainers import Session, Trained
from vision.detection.fitting import fit_people

CHECKED_WEIGHT = 3
MOST_REPORTED = 50  # of the frames kept apart, in the model's own report; the judge sees them all
FITTED_FROM = 10  # people in one camera's frames


def train(session: Session) -> Trained:
    """From the shipped model each time, so that no version's errors are handed on."""
    frames, people = part(session, "learn"), Counter[str]()
    samples = [each.sample for each in frames for _ in range(CHECKED_WEIGHT if each.checked else 1)]
    samples += [replace(each.sample, held_out=True) for each in part(session, "score")[-MOST_REPORTED:]]
    fit_people(samples, session.folder, session.budget, rehearsal=import_string(settings.TWIN_REHEARSAL)())
    for each in frames:
        people[each.camera] += len(each.sample.xyxy)
    checked = sum(each.checked for each in frames)
    return Trained(
        data={
            "checked_frames": checked,
            "teacher_frames": len(frames) - checked,
            "people": people.total(),
            "cameras": sorted(camera for camera, count in people.items() if camera and count >= FITTED_FROM),
        },
        settings={"checked_weight": CHECKED_WEIGHT},
    )
