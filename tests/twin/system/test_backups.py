import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests.callers import user_in
from twin.accounts.models import User
from twin.layout.installation import claim_media, installation_id, owns_media
from twin.layout.models import CameraLink, Installation, Workshop
from twin.system.backups import back_up, backups_in
from twin.system.models import Backup
from twin.system.schedule import is_due
from vision.errors import InputError


@pytest.fixture
def media(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    claim_media()
    (settings.MEDIA_ROOT / "videos").mkdir(parents=True)
    (settings.MEDIA_ROOT / "videos" / "车间.mp4").write_bytes(b"video")
    return settings.MEDIA_ROOT


def every_row():
    models = [model for model in apps.get_models() if model not in (Backup, CameraLink, Installation)]
    return {model: list(model._base_manager.order_by("pk").values()) for model in models}


def test_a_backup_restores_whole_into_another_home(transactional_db, workshop, live, media, settings, tmp_path):
    """With DATABASE_URL set, this is also the move from SQLite, which a backup always is, to PostgreSQL."""
    user_in("admin")
    live.run(3, [(2, 2), (2.5, 3), (3, 2), (3, 3.5)])
    CameraLink.objects.update(source=str(media / "videos" / "车间.mp4"))
    before, copied = every_row(), installation_id()
    call_command("backup", tmp_path / "backups")
    with pytest.raises(CommandError, match="already holds data"):
        call_command("restore", tmp_path / "backups")

    call_command("flush", interactive=False)
    settings.MEDIA_ROOT = tmp_path / "new"
    call_command("restore", tmp_path / "backups")

    assert every_row() == before
    assert owns_media()
    assert installation_id() != copied
    assert Path(CameraLink.objects.get().source) == tmp_path / "new" / "videos" / "车间.mp4"
    assert Path(CameraLink.objects.get().source).read_bytes() == b"video"
    assert user_in("viewer").pk > User.objects.get(role="admin").pk


def test_later_backups_share_unchanged_files_and_faulty_ones_are_refused(transactional_db, media, tmp_path):
    (media / "changing").write_text("one")
    first = Path(back_up(tmp_path / "backups").folder)
    (media / "changing").write_text("other")
    second = Path(back_up(tmp_path / "backups", keep=2).folder)
    assert (first / "media/videos/车间.mp4").samefile(second / "media/videos/车间.mp4")
    assert [(each / "media" / "changing").read_text() for each in (first, second)] == ["one", "other"]
    assert backups_in(tmp_path / "backups") == [first, second]

    (first / "media" / "changing").unlink()
    with closing(sqlite3.connect(second / "twin.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (9999, 'layout', '0099_future', '2099-01-01')")
    for folder, cause in ((first, "1 of its files are missing"), (second, "newer release"), (media, "not a backup")):
        with pytest.raises(CommandError, match=cause):
            call_command("restore", folder)


def test_a_failed_backup_shows_and_is_tried_again_within_the_hour(workshop, media, settings, tmp_path, client_as):
    assert not is_due(timezone.now())
    settings.TWIN_BACKUP_DIR = str(media / "inside")
    assert is_due(timezone.now())
    with pytest.raises(InputError):
        back_up(Path(settings.TWIN_BACKUP_DIR))

    assert "cannot lie in the media folder" in client_as("admin").get("/system/").text
    assert [is_due(timezone.now() + timedelta(minutes=later)) for later in (5, 61)] == [False, True]
    Backup.objects.update(problem={})
    assert [is_due(timezone.now() + timedelta(hours=later)) for later in (2, 25)] == [False, True]


def test_another_database_neither_backs_itself_up_unasked_nor_prunes_backups(
    transactional_db, workshop, media, settings, tmp_path
):
    settings.TWIN_BACKUP_DIR = str(folder := tmp_path / "backups")
    real = Path(back_up(folder).folder)
    for model in (Workshop, Installation, Backup):
        model.objects.all().delete()
    assert not is_due(timezone.now())
    with pytest.raises(CommandError, match="belongs to another database"):
        call_command("backup", folder)

    settings.MEDIA_ROOT = tmp_path / "other"
    claim_media()
    own = [Path(back_up(folder, keep=1).folder) for _ in range(2)]
    assert backups_in(folder) == [real, own[1]]
