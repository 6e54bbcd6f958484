import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import httpx
from django.http import HttpResponse
from django.urls import reverse

from tests.callers import bearer
from tests.waiting import wait_for
from twin.history.api import reports
from twin.spreadsheets import csv_response
from workshop_twin.handler import lane_of


def client_of(site, role):
    return httpx.Client(base_url=site.url, headers=bearer(role), timeout=60, trust_env=False)


def test_observations_and_pages_are_answered_while_reports_wait(site, workshop, monkeypatch):
    begun, release = [], threading.Event()
    monkeypatch.setattr(reports.ReportView, "get", lambda *_, **__: HttpResponse(begun.append(1) or release.wait(60)))
    report, observations = (reverse(name, args=["hall"]) for name in ("api-history-report", "api-observations"))
    with client_of(site, "admin") as admin, client_of(site, "edge") as edge, ThreadPoolExecutor(16) as pool:
        waiting = [pool.submit(admin.get, report) for _ in range(16)]
        try:
            wait_for(lambda: len(begun) == lane_of(report).threads, "the reports to begin")
            assert edge.post(observations, json=[{"camera": "ceiling", "time": 0, "boxes": []}]).status_code == 202
            assert admin.get(reverse("api-snapshot", args=["hall"])).status_code == 200
            assert not any(each.done() for each in waiting)
        finally:
            release.set()
        assert {each.result().text for each in waiting} == {"True"}


def test_a_download_begins_at_once_and_ends_when_its_reader_leaves(site, workshop, monkeypatch):
    ended = threading.Event()

    def endless(*_, **__):
        response = csv_response("all.csv", ["name"], repeat([workshop.camera_links.get().slug]))
        response._resource_closers.append(ended.set)
        return response

    monkeypatch.setattr(reports.CsvView, "get", endless)
    with client_of(site, "admin") as admin, admin.stream("GET", reverse("api-history-csv", args=["hall"])) as answer:
        lines = answer.iter_lines()
        assert [next(lines), next(lines)] == ["\ufeffname", "ceiling"]
    assert ended.wait(60)
