import numpy as np
import pytest

from hitl.people import teacher
from hitl.people.labelling import label_frame
from hitl.people.models import slot_of
from hitl.review.models import Sample
from tests.scenes import WEST, floor
from twin.jobs.models import Job
from vision.boxes import Detections


@pytest.fixture
def plan():
    return floor(WEST)


@pytest.fixture
def slot(workshop):
    return slot_of(workshop)


@pytest.fixture
def teach(db):
    """``teach(find)`` does the teacher's jobs, with ``find(sample)`` for the boxes that it sees. Returns how many."""
    teacher.note_trial(works=True)

    def teach(find):
        jobs = list(Job.objects.filter(function=teacher.LABEL))
        for job in jobs:
            if sample := Sample.objects.filter(pk=job.arguments["pk"]).first():
                xyxy = np.reshape(find(sample), (-1, 4)).astype(float)
                found = Detections(xyxy, np.full(len(xyxy), 0.95), np.zeros(len(xyxy), int))
                label_frame(sample.pk, lambda image, found=found: found)
            job.delete()
        return len(jobs)

    return teach
