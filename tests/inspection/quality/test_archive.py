import errno
import os
import shutil
import signal
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from inspection.quality import archives, archiving, library, pictures
from inspection.quality.models import Archive
from inspection.quality.overrides import override
from inspection.quality.shelves import Shelves, Unreachable, media_root
from inspection.quality.stations import check_folder
from inspection.quality.tasks.archiving import archive_old_pictures
from tests.inspections import SMALL, png, recorded, result
from twin.jobs.sending import is_pending
from twin.layout.installation import claim_media
from twin.layout.plans import delete_workshop
from vision.errors import InputError

PAGES = "/workshops/hall/quality/"


@pytest.fixture
def disk(workshop, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    claim_media()
    (tmp_path / "disk").mkdir()
    return tmp_path / "disk"


@pytest.fixture
def old(product, disk, monkeypatch):
    """Three records of 40 days ago."""
    then = timezone.now() - timedelta(days=40)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: then)
        return [recorded(product, result("scratches")) for _ in range(3)]


def at_home(records):
    return [pictures.path_of(record.picture).exists() for record in records]


def all_whole(records):
    return all(Shelves().read(record.picture) == png(SMALL) for record in records)


def picture_url(record, kind="original"):
    return f"/api/v1/workshops/hall/records/{record.pk}/pictures/{kind}/"


def test_old_pictures_move_and_records_show_them_or_say_that_the_archive_is_away(product, old, disk, client_as, client):
    admin, viewer, fresh = client_as("admin"), client_as("viewer"), recorded(product)
    assert "no folder" in admin.post("/archive/", {"folder": disk / "typo", "after_days": 30}).text
    assert "cannot lie in the media" in admin.post("/archive/", {"folder": media_root(), "after_days": 30}).text
    admin.post("/archive/", {"folder": disk, "after_days": 30})
    assert is_pending(archives.JOB)
    archive_old_pictures()
    assert at_home([*old, fresh]) == [False, False, False, True]
    assert len(list(media_root().glob("*/*"))) == 1
    assert (Archive.objects.get().files, Archive.objects.get().size_bytes) == (3, 3 * len(png(SMALL)))
    assert viewer.get(picture_url(old[0])).getvalue() == png(SMALL)
    assert viewer.get(picture_url(old[0], "thumbnail"))["Content-Type"] == "image/jpeg"
    assert viewer.get(picture_url(old[0], "heat")).status_code == 404
    assert client.get(picture_url(old[0])).status_code in (401, 403)
    assert library.sample_of(override(old[0], None, "corrected", "A water mark", "good"))
    with pytest.raises(InputError, match="own pictures"):
        check_folder(str(disk))

    moved = disk.rename(disk.with_name("elsewhere"))
    disk.mkdir()  # as a mount point is with nothing mounted
    assert viewer.get(picture_url(old[1], "view")).status_code == 503
    assert "archive, which cannot be reached" in viewer.get(f"{PAGES}records/{old[1].pk}/").text
    with CaptureQueriesContext(connection) as queries:
        history = viewer.get(f"{PAGES}history/").text
    assert history.count('title="This picture is in the archive') == 3
    assert sum("quality_archive" in query["sql"] for query in queries) == 1
    with pytest.raises(Unreachable):
        override(old[1], None, "corrected", "A guess", "good")
    assert "Is its disk mounted?" in admin.post("/archive/", {"folder": disk, "after_days": 30}).text

    admin.post("/archive/", {"folder": moved, "after_days": 30})
    assert "Only read from" in admin.post("/archive/", {"stop": ""}, follow=True).text
    assert (Archive.objects.count(), archives.archive_in_use()) == (1, None)
    assert all_whole(old)


def test_nothing_leaves_for_a_disk_that_is_unmounted_full_or_faulty(old, disk, monkeypatch, client_as):
    def full(_source, target):
        Path(target).write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    archives.choose_archive(str(disk), 30, None)
    mounted = disk.rename(disk.with_name("unmounted"))
    disk.mkdir()
    with pytest.raises(CommandError, match="Is its disk mounted"):
        call_command("archive_pictures")
    assert not list(disk.iterdir())
    mounted.replace(disk)
    for fault, words in ((full, "No space left"), (lambda _, target: target.write_bytes(b"other"), "copy differs")):
        with monkeypatch.context() as patch:
            patch.setattr(shutil, "copyfile", fault)
            archive_old_pictures()
        assert words in client_as("admin").get("/archive/").text
    assert all(at_home(old))
    assert not [path for path in disk.glob("*/*/**/*") if path.is_file()]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("step", ["replace", "unlink"])
def test_a_move_that_is_killed_loses_nothing_and_the_next_one_finishes(old, disk, monkeypatch, step):
    archive, files = archives.choose_archive(str(disk), 30, None), [pictures.path_of(each.picture) for each in old]
    if (child := os.fork()) == 0:
        real, calls = getattr(Path, step), []

        def fatal(path, *args, **options):
            calls.append(step == "replace" or path in files)
            return os.kill(os.getpid(), signal.SIGKILL) if sum(calls) == 2 else real(path, *args, **options)

        try:
            monkeypatch.setattr(Path, step, fatal)
            monkeypatch.setattr(archiving, "installation_id", archive.owner)  # the child must leave the database be
            archiving._move(files, archive)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert all_whole(old)
    call_command("archive_pictures")
    assert not any(at_home(old))
    assert all_whole(old)
    assert not list(disk.rglob(".partial"))


def test_a_restored_twin_reads_every_archive_and_changes_none_until_it_takes_over(
    transactional_db, workshop, product, old, disk, settings, tmp_path
):
    call_command("archive_pictures", disk, days=30)
    (second := tmp_path / "second").mkdir()
    call_command("archive_pictures", second)
    call_command("backup", tmp_path / "backups")
    assert not list((tmp_path / "backups").glob("*/media/inspection/**/*.png"))
    call_command("flush", interactive=False)
    settings.MEDIA_ROOT = tmp_path / "new"
    call_command("restore", tmp_path / "backups")
    assert all_whole(old)
    with pytest.raises(CommandError, match="another twin adds to this archive"):
        call_command("archive_pictures")

    delete_workshop(workshop, None)
    call_command("archive_pictures", second)
    assert list(disk.rglob("*.png"))
    call_command("archive_pictures", disk)
    assert not list(disk.rglob("*.png"))
