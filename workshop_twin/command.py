"""What every command shares: bad input ends in one line, never a traceback."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext

from vision.errors import InputError
from vision.home import make_home
from workshop_twin.locks import one_at_a_time

SWITCH_AFTER_S = 0.0003  # a tick lets go of Python's lock very often, and each time waits this long for a busy thread
COLLECT_AFTER_OBJECTS = 5000


class TwinCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def prepare(self) -> None:
        """Runs before ``handle``."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(one_line(error.render(gettext))) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise CommandError(one_line(f"{error.filename}: {error.strerror}")) from error
        except KeyboardInterrupt:
            sys.exit(130)


class DatabaseCommand(TwinCommand):
    """A command that finds TWIN_HOME made and the database migrated, even on the first run."""

    def prepare(self) -> None:
        make_home(settings.TWIN_HOME)
        with database_needed(), one_at_a_time("migrate"):
            if connection.vendor == "sqlite":
                Path(connection.settings_dict["NAME"]).touch(mode=0o600)  # in case others may enter the folder
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                if not executor.loader.applied_migrations:
                    make_space_returnable()
                call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def database_needed() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise InputError("Cannot open the database: %(cause)s", cause=str(error)) from error


def settle_in() -> None:
    """For a process that has loaded all that it needs, and will run for long."""
    gc.freeze()  # spares each full collection a walk through all the libraries, which would stall a tick
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    sys.setswitchinterval(SWITCH_AFTER_S)


def make_space_returnable() -> None:
    """Let SQLite give back the space of deleted history. It is set once, as setting it takes the write lock."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA auto_vacuum=INCREMENTAL")
            cursor.execute("VACUUM")


def one_line(text: str) -> str:
    return " ".join(text.split())
