"""Fixtures for every test. Each subject's are in a module beside this one."""

import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection

from twin.live import cameras
from twin.live.sharing import store
from workshop_twin.command import make_space_returnable

pytest_plugins = [
    "tests.callers",
    "tests.workshops",
    "tests.browser",
    "tests.servers",
    "tests.peers",
    "tests.reviews",
    "tests.jobs",
    "tests.inspections",
    "tests.films",
]


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore:StreamingHttpResponse must consume synchronous iterators")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    folder = Path(os.environ.get("TWIN_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()
    if not folder.is_dir():
        pytest.skip(f"the data folder {folder} is missing; set TWIN_DATA")
    return folder


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        make_space_returnable()
    yield
    if connection.vendor == "postgresql":  # a connection left by any thread would keep the database from being dropped
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )


@pytest.fixture(autouse=True)
def _nothing_left_from_another_test():
    yield
    cameras._clocks.clear()
    store._entries.clear()
    shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Those that run whole servers are the longest, and would otherwise end the run with one process waiting."""
    items.sort(key=lambda item: item.path.name not in {"test_serve.py", "test_rtsp_cameras.py", "test_worker.py"})


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skips((yield))


def _without_skips(report):
    if report.skipped and os.environ.get("TWIN_NO_SKIPS") == "1" and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"TWIN_NO_SKIPS=1 forbids this: {report.longrepr[-1]}"
    return report
