from contextlib import ExitStack
from typing import Any

from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS

from workshop_twin.command import TwinCommand, database_needed
from workshop_twin.locks import one_at_a_time


class Command(TwinCommand, migrate.Command):
    help = "Bring the database up to date. `serve`, `web` and `engine` do so as they start."

    def handle(self, *args: Any, **options: Any) -> None:
        with ExitStack() as stack:
            if options["database"] == DEFAULT_DB_ALIAS:  # and not a backup's file
                stack.enter_context(database_needed())
                stack.enter_context(one_at_a_time("migrate"))
            migrate.Command.handle(self, *args, **options)
