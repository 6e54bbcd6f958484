import shutil
from io import BytesIO

import pytest

from tests.waiting import wait_for
from vision.detection.detector import SHIPPED_PEOPLE_MODEL, Detector
from vision.edge.client import ORDERS, Assignment
from vision.edge.foreman import Foreman
from vision.edge.inspection import run_inspection
from vision.edge.jobs import Job, Orders
from vision.edge.memory import Remembered
from vision.edge.work import Seen
from vision.errors import InputError, Refused
from vision.model_files import checksum, pack


class Server:
    def __init__(self):
        self.zips, self.failures = {}, None

    def offer(self, folder, damaged=False):
        packed = BytesIO()
        pack(folder, packed)
        name = "0" * 64 if damaged else checksum(folder)
        self.zips[name] = packed.getvalue()
        return name

    def model(self, name):
        return BytesIO(self.zips[name])

    def call(self, method, path, json):
        self.failures = {each["checksum"]: each["template"] for each in json}


@pytest.fixture
def model(tmp_path):
    folder = shutil.copytree(SHIPPED_PEOPLE_MODEL, tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors"))
    Detector(folder).spec.model_copy(update={"input_pixels": 99_999}).write(folder)
    return folder


def test_a_detector_is_swapped_only_for_one_that_arrived_whole(model, tmp_path):
    server, own, warnings = Server(), Detector(), []
    foreman = Foreman(server, tmp_path / "models", tmp_path / "jobs", own, {})

    foreman.follow(Orders(people_models={"hall": server.offer(model)}), warnings.append)
    fitted = foreman.detector("hall")
    assert (fitted.spec.input_pixels, foreman.detector("yard"), warnings) == (99_999, own, [])

    foreman.follow(Orders(people_models={"hall": server.offer(model, damaged=True)}), warnings.append)
    assert foreman.detector("hall") is fitted
    assert "damaged" in str(*warnings)
    assert "damaged" in server.failures["0" * 64]

    foreman.follow(Orders(), warnings.append)
    assert foreman.detector("hall") is own
    assert not list((tmp_path / "models").iterdir())
    assert server.failures == {}


def test_the_server_is_told_of_a_model_that_a_station_cannot_load(model, tmp_path):
    server = Server()
    name = server.offer(model)  # whole, but no inspection model
    job = Job(purpose="look", workshop="hall", station="gate", models={"defects": name}, settings={"product": "strip"})
    foreman = Foreman(server, tmp_path / "models", tmp_path / "jobs", None, {"look": run_inspection})
    wait_for(lambda: foreman.follow(Orders(jobs=[job]), pytest.fail) or name in server.failures)
    foreman.follow(Orders(), pytest.fail)
    assert server.failures == {}


def test_a_model_that_a_power_cut_left_short_is_fetched_again(model, tmp_path):
    server = Server()
    name = server.offer(model)
    kept = shutil.copytree(model, tmp_path / "models" / name)
    (kept / "model.onnx").write_bytes(b"")
    for _ in ("fetched", "whole, and so not asked for"):
        foreman = Foreman(server, tmp_path / "models", tmp_path / "jobs", None, {})
        foreman.follow(Orders(people_models={"hall": name}), pytest.fail)
        assert (foreman.detector("hall").spec.input_pixels, checksum(kept)) == (99_999, name)
        server.zips.clear()


def test_a_job_sees_its_own_camera_and_starts_afresh_only_when_it_changes(tmp_path):
    log = []

    def pipeline(work):
        log.append(work.job.settings["version"])
        while not work.stop.is_set():
            if seen := work.frames.next(0.02):
                log.append(seen.status)

    def order(version):
        job = Job(purpose="note", workshop="hall", station="bench", camera="close", settings={"version": version})
        foreman.follow(Orders(jobs=[job]), pytest.fail)

    foreman = Foreman(Server(), tmp_path / "models", tmp_path / "jobs", None, {"note": pipeline})
    order(1)
    for camera, status in (("close", "ok"), ("far", "dark")):
        foreman.show(Assignment("hall", camera, "", 5, None), Seen(None, status, []))
    wait_for(lambda: len(log) == 2)
    order(1)
    order(2)
    wait_for(lambda: len(log) == 3)
    foreman.stop(but=set())
    assert log == [1, "ok", 2]


def test_an_edge_that_restarts_without_its_server_has_its_last_orders_until_it_is_refused(tmp_path):
    orders = Orders(jobs=[Job(purpose="inspection", workshop="hall", station="gate")])

    def ask(answer):
        def question():
            if isinstance(answer, Exception):
                raise answer
            return answer

        return Remembered(question, ORDERS, tmp_path / "orders.json", str).newest()

    assert ask(orders) == ask(InputError("away")) == orders
    with pytest.raises(Refused):
        ask(Refused("revoked"))
    assert ask(InputError("away")) is None
