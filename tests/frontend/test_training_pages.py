import re
import shutil
import threading
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import expect

from hitl.training.booking import book
from hitl.training.drift import Drift, MonthSet, drifts
from hitl.training.models import Run
from tests import toys
from tests.browser import assert_accessible

CONFUSION = {"classes": ["<b>saw</b>", "drill"], "matrix": [[9, 1], [0, 12]]}
CURVE = [{"threshold": 0.3, "precision": 0.8, "recall": 0.95}, {"threshold": 0.6, "precision": 0.97, "recall": 0.85}]


@pytest.fixture
def months(monkeypatch):
    sets = [MonthSet(date(2027, 3, 1), 40), MonthSet(date(2027, 5, 1), 25, 5)]
    monkeypatch.setitem(drifts, toys.TASK, Drift(toys.TASK, lambda slot: sets, "tests.toys.score_month"))


def test_a_safety_officer_trains_watches_rolls_back_imports_and_sees_the_drift(
    site, page, toy_slot, toy_version, months, work, tmp_path
):
    def work_apart():
        work()
        connection.close()

    toy_version(0.8, live=True)
    site.sign_in(page, "safety")
    page.goto(f"{site.url}/workshops/hall/training/")
    page.get_by_role("listitem").filter(has_text="Bench 1").get_by_role("button", name="Book").click()
    expect(page.get_by_text("It starts on")).to_be_visible()
    (gate := tmp_path / "gate").write_text("4")
    Run.objects.update(options={"gate": str(gate)})
    page.get_by_role("button", name="Do it now").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    (worker := threading.Thread(target=work_apart)).start()
    try:
        expect(page.get_by_text("Step 4, loss 1.000")).to_be_visible()
        gate.write_text("11")
        expect(page.get_by_text("Step 11, loss 0.603")).to_be_visible()
        expect(page.locator("[data-lines]")).to_have_attribute("data-points", "11")
        assert_accessible(page)
    finally:
        gate.write_text("100")
        worker.join()
    expect(page.get_by_text("It is no worse than the live model")).to_be_visible()
    page.get_by_role("link", name="Open v2").click()
    page.get_by_role("button", name="Roll back to v1").click()
    expect(page.get_by_text("v1 is live again")).to_be_visible()

    page.get_by_role("link", name="Versions").click()
    folder = toys.write_model(tmp_path / "mine", 0.6, confusion=CONFUSION, curve=CURVE)
    page.get_by_label("Model file").set_input_files(shutil.make_archive(folder, "zip", folder))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("row", name="<b>saw</b> 9 1")).to_be_visible()
    expect(page.locator("[data-lines] canvas")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Test against the live one").click()
    page.wait_for_url(re.compile("/training/"))
    work()
    expect(page.get_by_text("Recall fell from 0.800 to 0.600")).to_be_visible()

    page.goto(f"{site.url}/workshops/hall/drift/?model=tools/bench")
    page.get_by_role("button", name="Score now").click()
    expect(page.get_by_text("Still to do: 6")).to_be_visible()
    work()
    expect(page.get_by_text("has fallen from 0.800 to 0.600")).to_be_visible()
    expect(page.locator(".u-legend")).to_contain_text(re.compile(r"v1 \(live\).*v3.*v2"))


def test_the_settings_page_keeps_a_window_and_rules_for_those_who_may_set_them(toy_slot, client_as):
    safety, url = client_as("safety"), reverse("training_settings", args=["hall"])
    window = {"change": "window", "start": "23:00", "end": "01:30", "weekdays": [5, 6]}
    rules = {"change": "tools", "tools-minutes": "12", "tools-loss_below": "0.25"}
    assert [client_as("quality").post(url, form).status_code for form in (window, rules)] == [403, 403]
    assert "at least 20 minutes" in safety.post(url, window | {"end": "23:10"}).text
    assert [safety.post(url, form).status_code for form in (window, rules)] == [302, 302]
    shown = safety.get(url).text
    assert all(text in shown for text in ("the window named for training", 'value="01:30"', 'value="0.25"'))
    assert "no shift calendar" in safety.post(url, {"change": "no-window"}, follow=True).text


def test_a_version_is_withdrawn_only_with_a_reason_and_an_odd_report_does_no_harm(toy_version, client_as):
    version = toy_version(0.8, live=True, confusion={"classes": ["a"], "matrix": [[1, 2]]}, curve=[3, None])
    safety, url = client_as("safety"), reverse("change_model", args=["hall", version.pk])
    assert "Say why" in safety.post(url, {"action": "withdraw", "reason": " "}, follow=True).text
    assert ": Too slow" in safety.post(url, {"action": "withdraw", "reason": "Too slow"}, follow=True).text


def test_the_lists_ask_the_database_no_more_for_more_versions_and_runs(toy_slot, months, client_as, work):
    def queries_after(runs):
        for _ in range(runs):
            book(toy_slot, None, now=True, options={"steps": 1})
            work()
        safety.post(pages[-1])
        work()
        with CaptureQueriesContext(connection) as queries:
            assert [safety.get(page).status_code for page in pages] == [200] * len(pages)
        return len(queries)

    safety = client_as("safety")
    pages = [f"/api/v1/workshops/hall/{name}/" for name in ("models", "training-runs")]
    pages += [f"/workshops/hall/{name}" for name in ("models/", "models/tools/bench/", "training/")]
    pages += ["/workshops/hall/drift/?model=tools/bench"]
    queries_after(1)
    assert queries_after(1) == queries_after(4)
