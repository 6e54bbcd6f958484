import os
import time
from pathlib import Path

import pytest
from django.utils import timezone

from hitl.review.keeping import sweep_files
from hitl.teaching.upkeep import expire
from hitl.training.schedule import clear_leftovers
from inspection.quality.pictures import clear_removed_workshops
from inspection.quality.shelves import media_root
from inspection.quality.uploads import forget_uploads
from twin.cameras.videos import sweep_videos
from twin.layout.installation import ID_FILE, claim_media, owns_media
from twin.layout.models import Installation
from twin.registry.retention import clear_unused

STRAYS = ["samples/ab/ab.jpg", "clips/a.mp4", "models/a/model.onnx", "videos/a/a.mp4", "runs/7/a"]
STRAYS += ["inspection/999999/a.jpg", "inspection/uploads/a.zip"]


@pytest.fixture
def media(settings):
    root = Path(settings.MEDIA_ROOT)
    for path in (root / name for name in STRAYS):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        for each in (path, path.parent):
            os.utime(each, (0, 0))
    return root


def left_after_every_sweep(media):
    for sweep in (sweep_files, expire, clear_leftovers, forget_uploads):
        sweep(timezone.now())
    clear_unused(time.time())
    sweep_videos()
    clear_removed_workshops(media_root())
    return [name for name in STRAYS if (media / name).exists()]


def test_only_the_database_that_owns_the_media_sweeps_it(workshop, media, caplog):
    Installation.objects.all().delete()
    claim_media()
    assert left_after_every_sweep(media) == STRAYS
    assert "Check DATABASE_URL" in caplog.text

    (media / ID_FILE).unlink()
    claim_media()
    assert left_after_every_sweep(media) == []


def test_an_empty_database_does_not_claim_files_that_were_there_before_it(db, media):
    claim_media()
    assert not owns_media()
