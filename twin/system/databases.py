"""Copying a whole database, of either kind, through a SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from vision.errors import InputError

FILE_ALIAS = "backup"
ROWS_AT_ONCE = 2000


def save_database(file: Path) -> None:
    """As it was at one moment, while others go on writing."""
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as own:
            own.execute("VACUUM INTO ?", [str(file)])
        return
    with _opened(file), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        _copy(DEFAULT_DB_ALIAS, FILE_ALIAS)


def load_database(file: Path) -> None:
    """Replace every row by the file's, or none. A file from an older release is migrated, in place, first."""
    with _opened(file):
        _copy(FILE_ALIAS, DEFAULT_DB_ALIAS)


@contextmanager
def _opened(file: Path) -> Iterator[None]:
    chosen = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file), "OPTIONS": {}}
    connections[FILE_ALIAS] = DatabaseWrapper(connection.settings_dict | chosen, FILE_ALIAS)
    try:
        with connections[FILE_ALIAS].cursor() as cursor:
            cursor.execute("PRAGMA synchronous=OFF")  # it is not trusted until it is whole
        loader = MigrationLoader(connections[FILE_ALIAS])
        if loader.applied_migrations.keys() - loader.disk_migrations.keys():
            raise InputError("This backup was made by a newer release. Upgrade first.")
        call_command("migrate", database=FILE_ALIAS, verbosity=0, interactive=False)
        yield
    finally:
        connections[FILE_ALIAS].close()
        del connections[FILE_ALIAS]


def _copy(source: str, target: str) -> None:
    models, to = apps.get_models(include_auto_created=True), connections[target]
    with transaction.atomic(target), to.cursor() as cursor:  # foreign keys are checked at its end
        for statement in to.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in to.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(model: type[Model], source: str, target: str) -> None:
    """Not by ``bulk_create``, which would stamp the present time on ``auto_now`` fields."""
    to, fields = connections[target], model._meta.concrete_fields
    table, columns = to.ops.quote_name(model._meta.db_table), [to.ops.quote_name(str(f.column)) for f in fields]
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(fields))})"
    rows = model._base_manager.using(source).order_by().values_list(*(f.attname for f in fields)).iterator(ROWS_AT_ONCE)
    with to.cursor() as cursor:
        while chunk := list(islice(rows, ROWS_AT_ONCE)):
            values = [[f.get_db_prep_save(value, to) for f, value in zip(fields, row, strict=True)] for row in chunk]
            cursor.executemany(insert, values)
