import email
import json
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import pytest

from simulator.feeds import open_feed
from simulator.steel import Defect, steel_picture
from simulator.steel_feed import SOURCE
from tests.waiting import wait_for
from vision.edge import inspection, inspection_folder
from vision.edge.client import Client
from vision.edge.inspection_folder import WatchedFolder
from vision.edge.inspection_protocol import Record
from vision.edge.inspection_spool import Spool
from vision.edge.jobs import Job
from vision.edge.work import Seen, Work
from vision.video.frames import Frame

GOOD, SCRATCHED = steel_picture(1), steel_picture(2, defects=[Defect("scratches", 99, 99, 60)])


def png(image):
    return cv2.imencode(".png", image)[1].tobytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.polls += 1
        self.answer(200, json.dumps(self.server.captures).encode())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
        parts = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        record = Record.model_validate_json(parts["record"])
        self.server.tries.append(record)
        if (status := self.server.status(record)) == 201:
            self.server.stored.append((record, parts))
        self.answer(status, b"{}")

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def centre(monkeypatch):
    monkeypatch.setattr(inspection, "RETRY_S", 0.05)
    monkeypatch.setattr(inspection, "POLL_S", 0.02)
    monkeypatch.setattr(inspection_folder, "SETTLE_S", 0.02)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(stored=[], tries=[], captures=[], polls=0, status=lambda record: 201)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def station(centre, tmp_path, steel_folder):
    @contextmanager
    def running(camera=None, **settings):
        job = Job(
            purpose="inspection",
            workshop="hall",
            station="gate",
            camera=camera,
            settings={"product": "strip", **settings},
        )
        work = Work(job, Client(f"http://127.0.0.1:{centre.server_port}", "t"), tmp_path, {"defects": steel_folder})
        with ThreadPoolExecutor() as pool:
            ended = pool.submit(inspection.run_inspection, work)
            try:
                yield work
            finally:
                work.stop.set()
            ended.result()

    return running


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "in" / "coil 7").mkdir(parents=True)
    return tmp_path / "in"


def judged(folder):
    with closing(Spool(folder)) as spool:
        return spool.judged()


def test_with_the_centre_down_it_keeps_judging_and_after_a_restart_delivers_each_record_once(centre, station, inbox):
    originals = {"a.png": png(GOOD), "coil 7/b.PNG": png(SCRATCHED)}
    for name, data in (originals | {".c.png": png(GOOD), "notes.txt": b""}).items():
        (inbox / name).write_bytes(data)
    centre.status = lambda record: 503
    with station(folder=str(inbox)) as work:
        wait_for(lambda: centre.tries and len(judged(work.folder)) == 2)
    centre.status = lambda record: 201
    with station(folder=str(inbox)):
        wait_for(lambda: len(centre.stored) == 2)
        (inbox / "d.png").write_bytes(png(GOOD))
        wait_for(lambda: len(centre.stored) == 3)
    verdicts = sorted((record.name, record.result.verdict) for record, _ in centre.stored)
    assert verdicts == [("a.png", "pass"), ("coil 7/b.PNG", "fail"), ("d.png", "pass")]
    assert len({record.key for record in centre.tries}) == 3
    for record, parts in centre.stored[:2]:
        assert parts["image"] == originals[record.name] == (inbox / record.name).read_bytes()
        assert parts["heat"].startswith(b"\x89PNG")


def test_a_record_has_the_time_when_its_file_came_whatever_the_edge_and_its_clock_did_since(
    centre, station, inbox, tmp_path, monkeypatch
):
    with station(folder=str(inbox)):
        wait_for((tmp_path / "caught-up").exists)
    (inbox / "copied.png").write_bytes(png(GOOD))
    os.utime(inbox / "copied.png", (0, 0))
    came, centre.status = (inbox / "copied.png").stat().st_ctime, lambda record: 503
    hours = SimpleNamespace(passed=1, set_on=0)
    clock = SimpleNamespace(
        monotonic=lambda: time.monotonic() + 3600 * hours.passed,
        time=lambda: time.time() + 3600 * (hours.passed + hours.set_on),
    )
    for module in (inspection, inspection_folder):
        monkeypatch.setattr(module, "time", clock)
    with station(folder=str(inbox)):
        wait_for(lambda: centre.tries)
        hours.set_on, tried = 5, len(centre.tries)
        wait_for(lambda: len(centre.tries) > tried + 1)
    assert [round((centre.tries[at].time - came) / 3600) for at in (0, -1)] == [0, 5]


def test_a_folder_whose_clock_is_wrong_dates_no_file_before_the_last_look(inbox, monkeypatch):
    folder = WatchedFolder(inbox, {}, looked_s=99.0)
    (inbox / "a.bmp").write_bytes(b"1")
    monkeypatch.setattr(inspection_folder, "time", SimpleNamespace(time=lambda: time.time() + 3600))
    folder.look(100.0)
    assert [arrival.came_s for arrival in folder.look(101.0)[0]] == [99.0] == [folder.caught_up_s(101.0)]


def test_a_half_written_file_is_waited_for_and_a_damaged_one_is_reported_by_name(centre, station, inbox, monkeypatch):
    monkeypatch.setattr(inspection_folder, "RETRY_S", 0.02)
    monkeypatch.setattr(inspection_folder, "PATIENCE_S", 1e9)
    (inbox / "slow.png").write_bytes(png(SCRATCHED)[:5000])
    (inbox / "whole.png").write_bytes(png(GOOD))
    with station(folder=str(inbox)):
        wait_for(lambda: centre.stored)
        (inbox / "slow.png").write_bytes(png(SCRATCHED))
        wait_for(lambda: len(centre.stored) == 2)
        monkeypatch.setattr(inspection_folder, "PATIENCE_S", 0)
        (inbox / "torn.png").write_bytes(b"\x89PNG")
        wait_for(lambda: len(centre.stored) == 3)
    outcomes = [
        (record.name, record.result.verdict if record.result else record.error[:20]) for record, _ in centre.stored
    ]
    assert outcomes == [("whole.png", "pass"), ("slow.png", "fail"), ("torn.png", "torn.png: not a JPEG")]


def test_a_record_that_the_centre_will_never_take_is_kept_aside_and_blocks_no_other(centre, station, inbox, tmp_path):
    centre.status = lambda record: 413 if record.name == "a.png" else 201
    for name in ("a.png", "b.png"):
        (inbox / name).write_bytes(png(GOOD))
    with station(folder=str(inbox)):
        wait_for(lambda: centre.stored and len(centre.tries) == 2)
    assert [path.read_bytes() for path in tmp_path.glob("refused/*/image.png")] == [png(GOOD)]


def test_a_file_is_tried_once_it_stops_changing_and_again_if_it_is_replaced(inbox):
    folder, file = WatchedFolder(inbox, {}), inbox / "a.bmp"
    file.write_bytes(b"1")
    assert folder.look(0.0)[0] == []
    file.write_bytes(b"12")
    assert folder.look(1.0)[0] == []
    folder.done(*folder.look(2.0)[0])
    assert folder.look(3.0)[0] == folder.look(4.0)[0] == []
    file.write_bytes(b"123")
    assert [len(folder.look(now_s)[0]) for now_s in (5.0, 6.0)] == [0, 1]


@pytest.mark.parametrize(("status", "outcome"), [("moved", ("fail", "")), ("frozen", ("review", "frozen"))])
def test_a_trigger_gets_one_record_from_a_frame_taken_after_it(centre, station, status, outcome, monkeypatch):
    monkeypatch.setattr(inspection, "FRAME_TIMEOUT_S", 1e9)
    with station(camera="lens") as work:
        work.frames.offer(Seen(Frame(time.time(), (256, 256), lambda size: GOOD), "ok", []))
        centre.captures = [{"id": "7", "part": "P1"}]
        polls = centre.polls
        wait_for(lambda: centre.polls > polls + 3)
        work.frames.offer(Seen(Frame(time.time(), (256, 256), lambda size: SCRATCHED), status, []))
        wait_for(lambda: centre.stored)
    ((record, _),) = centre.stored
    assert (record.key, record.capture.part) == ("capture-7", "P1")
    assert (record.result.verdict, record.result.reason) == outcome


def test_a_trigger_that_gets_no_picture_is_reported_without_a_verdict(centre, station, monkeypatch):
    monkeypatch.setattr(inspection, "FRAME_TIMEOUT_S", 0.05)
    centre.captures = [{"id": "8"}]
    with station(camera="lens"):
        record, parts = wait_for(lambda: centre.stored)[0]
    assert (record.result, record.error, set(parts)) == (None, "The station's camera gave no picture.", {"record"})


def test_the_simulated_camera_is_judged_untriggered(centre, station):
    with station(camera="lens", every_s=0.05) as work:
        frames = open_feed(SOURCE, 50, work.stop)
        wait_for(lambda: work.frames.offer(Seen(next(frames), "ok", [])) or len(centre.stored) >= 2)
    assert len({record.key for record, _ in centre.stored}) == len(centre.stored)
    assert {record.result.image_size for record, _ in centre.stored} == {(256, 256)}
