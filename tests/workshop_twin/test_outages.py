import logging
import shutil
import sqlite3
import subprocess
import sys
from types import SimpleNamespace

import cv2
import psycopg
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection

from inspection.quality.products import create_product
from simulator.steel import steel_picture
from workshop_twin.outages import OneLineAMinute

HALL = "/api/v1/workshops/hall/"


def failing(cause, only=""):
    def execute(run, sql, *rest):
        if sql.startswith(only):
            raise OperationalError(cause) from cause
        return run(sql, *rest)

    return connection.execute_wrapper(execute)


def sqlite_error(name):
    error = sqlite3.OperationalError(name)
    error.sqlite_errorname = name
    return error


@pytest.mark.parametrize(
    ("cause", "status"),
    [
        (psycopg.OperationalError("connection refused"), 503),
        (psycopg.errors.AdminShutdown(), 503),
        (psycopg.errors.DiskFull(), 507),
        (sqlite_error("SQLITE_FULL"), 507),
        (sqlite_error("SQLITE_ERROR"), 500),
    ],
)
def test_an_outage_asks_for_another_try_and_is_logged_once_while_a_bug_stays_a_bug(workshop, api_as, cause, status):
    api = api_as("viewer")
    api.raise_request_exception = False
    with failing(cause):
        answer, page = api.get(f"{HALL}zones/"), api.get("/workshops/hall/alarms/")
    assert (answer.status_code, page.status_code, "Retry-After" in answer) == (status, status, status != 500)
    assert status == 500 or answer.json()["detail"].split()[-1] in page.text

    failure = OperationalError("gone")
    failure.__cause__ = cause
    records = [logging.makeLogRecord({"msg": "It failed", "exc_info": (None, failure, None)}) for _ in range(3)]
    logged = [record.getMessage() for record in filter(OneLineAMinute().filter, records)]
    assert logged == (["It failed"] * 3 if status == 500 else ["It failed: gone"])


def test_the_requests_that_are_turned_away_while_redis_is_down_share_a_line():
    records = [logging.makeLogRecord({"status_code": status}) for status in (503, 503, 500, 500)]
    assert [record.status_code for record in filter(OneLineAMinute().filter, records)] == [503, 500, 500]


def test_edges_are_heard_while_the_database_can_store_nothing(transactional_db, workshop, api_as):
    edge = api_as("edge")
    with failing(sqlite_error("SQLITE_FULL"), only="UPDATE"):
        answer = edge.post(f"{HALL}observations/", [{"camera": "ceiling", "time": 1, "boxes": []}])
    assert answer.status_code == 202


def test_pictures_leave_the_last_of_the_disk_to_the_alarms(workshop, api_as, monkeypatch):
    api, data = api_as("admin"), cv2.imencode(".png", steel_picture(1))[1].tobytes()
    api.raise_request_exception = False
    create_product(workshop, "Sheet", None)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=2**20))
    for path, field, more in (("inspections/", "image", {}), ("samples/", "picture", {"task": "people"})):
        answer = api.post(HALL + path, {field: SimpleUploadedFile("a.png", data), **more}, format="multipart")
        assert answer.status_code == 507


def test_a_request_that_waits_for_a_stopped_event_loop_does_not_keep_its_process_alive():
    program = """
import concurrent.futures, threading, workshop_twin.supervisor
concurrent.futures.ThreadPoolExecutor().submit(threading.Event().wait)
workshop_twin.supervisor.exit_within(0.01)
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0
