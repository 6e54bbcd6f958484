import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from simulator.benches.films import ASSEMBLY_MODEL, SEWING_MODEL, frame_at
from simulator.benches.scripts import Script
from tests.waiting import wait_for
from vision.actions.films import frames_of
from vision.actions.traces import read_trace
from vision.downloads.pose import FOLDER_VARIABLE
from vision.edge.client import Client
from vision.edge.jobs import Job
from vision.edge.work import Seen, Work
from vision.edge.workstation import Station
from vision.edge.workstation_gestures import Steady
from vision.edge.workstation_link import Link
from vision.edge.workstation_protocol import Answer, Doubt, Recording, Report


@pytest.fixture
def server():
    kept = SimpleNamespace(reports=[], events=[], doubts=[], clips={}, answer=Answer(watched=True), failures=0)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            path = self.path.removeprefix("/api/v1/workshops/hall/workstations/bench/")
            if failing := kept.failures > 0:
                kept.failures -= 1
            elif path == "reports/":
                kept.events += (report := Report.model_validate_json(body)).events
                kept.reports.append(report)
            elif path == "doubts/":
                kept.doubts.append(Doubt.model_validate_json(body))
            else:
                kept.clips[path] = body
            self.send_response(503 if failing else 200)
            self.end_headers()
            self.wfile.write(kept.answer.model_dump_json().encode())

        do_PUT = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        kept.url = f"http://127.0.0.1:{http.server_port}"
        yield kept
        http.shutdown()


@pytest.fixture
def bench(server, tmp_path):
    """Frames are dated an hour ahead, so that none is late however busy the machine is."""
    links, origin = [], time.time() + 3600

    def start(source, models, **settings):
        job = Job(purpose="workstation", workshop="hall", station="bench", settings=settings)
        links.append(link := Link(work := Work(job, Client(server.url, "token"), tmp_path, models)))
        station, script = Station(work, link), Script.parse(f"simulator:{source}")

        def play(start, end, status="ok", fps=10, hidden=False):
            for moment in np.arange(start, end - 1e-6, 1 / fps).tolist():
                frame = replace(frame_at(script, moment), time=origin + moment)
                station.take(Seen(behind_a_coat(frame) if hidden else frame, status, []))

        def finish():
            station.end()
            wait_for(lambda: server.reports and server.reports[-1].status == "offline")
            return [(each.kind, each.name, round(each.time - origin, 1), each.cut_short) for each in server.events]

        return SimpleNamespace(play=play, finish=finish, link=link, station=station)

    yield start
    for link in links:
        link.close()


def behind_a_coat(frame):
    picture = frame.render(frame.size_wh).copy()
    picture[:, frame.size_wh[0] // 5 : -frame.size_wh[0] // 5] = (110, 50, 20)
    return replace(frame, render=lambda size_wh: cv2.resize(picture, size_wh))


def near(seconds):
    return pytest.approx(seconds, abs=0.31)


def test_actions_arrive_in_order_though_the_server_fails_at_first(server, bench):
    server.failures = 1
    watched = bench("assembly-bench/tighten:1.5,reach-into-press:1.5", {"actions": ASSEMBLY_MODEL})
    watched.play(0, 4.4)
    wait_for(lambda: server.reports and server.reports[-1].action == "reach-into-press")
    assert (server.reports[-1].view, len(server.reports[-1].joints)) == ("good", 18)
    assert watched.finish() == [
        ("blind.ended", "starting", 0, False),
        ("action.started", "idle", 0, False),
        ("action.ended", "idle", near(1.5), False),
        ("action.started", "tighten", near(1.5), False),
        ("action.ended", "tighten", near(3), False),
        ("action.started", "reach-into-press", near(3), False),
        ("action.ended", "reach-into-press", 4.3, True),
        ("blind.started", "offline", 4.3, False),
    ]


@pytest.mark.parametrize("cause", ["blocked", "overloaded"])
def test_a_step_that_passes_unseen_is_a_blind_spell(bench, cause):
    watched = bench("assembly-bench/cut:1.5,take-part:2,tighten:2", {"actions": ASSEMBLY_MODEL})
    watched.play(2, 3, fps=5)
    if cause == "blocked":
        watched.play(3, 5.4, "blocked")
    watched.play(5.4, 6.4, fps=5)
    assert watched.finish()[1:6] == [
        ("action.started", "cut", near(2), False),
        ("action.ended", "cut", 2.8, True),
        ("blind.started", cause, 2.8, False),
        ("blind.ended", cause, 5.4, False),
        ("action.started", "tighten", near(5.4), False),
    ]


def test_joints_in_a_region_are_reported_as_shares_of_the_whole_picture(server, bench):
    watched = bench("assembly-bench/idle", {}, region=(0.25, 0.1, 1, 0.9))
    watched.play(0, 0.1)
    wait_for(lambda: server.reports)
    assert server.reports[0].joints[1][:2] == pytest.approx((0.5, 128 / 360), abs=0.02)


def test_gestures_start_and_end(server, bench):
    watched = bench("sewing-bench/hemming:1.5,gathering:1.5", {"gestures": SEWING_MODEL})
    watched.play(1, 5.5)
    assert sorted(watched.finish()[1:-1]) == [
        ("gesture.ended", "gathering", near(4.5), False),
        ("gesture.ended", "hemming", near(3), False),
        ("gesture.started", "gathering", near(3), False),
        ("gesture.started", "hemming", near(1.5), False),
    ]


def test_a_gesture_that_is_hidden_is_unseen_rather_than_left_out(server, bench):
    watched = bench("sewing-bench/hemming:1.5,gathering:1.5", {"gestures": SEWING_MODEL})
    watched.play(1.6, 2.9)
    watched.play(2.9, 4.5, hidden=True)
    watched.play(4.5, 5)
    assert watched.finish()[2:-1] == [
        ("gesture.ended", "hemming", near(2.9), True),
        ("blind.started", "blocked", near(2.9), False),
        ("blind.ended", "blocked", near(4.5), False),
    ]


def test_a_flicker_starts_no_gesture_and_a_dip_ends_none():
    steady, scores = Steady(0.5, 0.2, 0.5), [0.9, 0, 0.4, 0.4, 0.4, 0.9, 0.9, 0.9, 0, 0, 0.4, 0.9, 0, 0, 0, 0, 0, 0]
    events = [(step, each) for step, score in enumerate(scores) for each in steady.push(step / 10, {"hem": score})]
    assert [(step, each.kind, each.time) for step, each in events] == [
        (7, "gesture.started", 0.5),
        (17, "gesture.ended", 1.2),
    ]


def test_a_doubtful_action_goes_to_review_with_stills_and_a_trace_but_not_too_often(server, bench, tmp_path):
    watched = bench("assembly-bench/cut:1.5,put-down:1.5", {"actions": ASSEMBLY_MODEL}, doubt_below=1)
    watched.play(1.8, 5.5)
    watched.finish()
    wait_for(lambda: server.doubts)
    (doubt,) = server.doubts
    assert doubt.name == max(doubt.scores, key=doubt.scores.get) == "cut"
    assert cv2.imdecode(np.frombuffer(doubt.picture, np.uint8), cv2.IMREAD_COLOR).shape == (300, 1200, 3)
    (tmp_path / "doubt.npz").write_bytes(doubt.trace)
    assert len(read_trace(tmp_path / "doubt.npz").tools) == round((doubt.end - doubt.start) * 10)


def test_a_clip_is_recorded_once_and_only_on_request(server, bench, tmp_path):
    watched = bench("assembly-bench", {})
    server.answer = Answer(watched=True, record=Recording(id=7, seconds=0.95))
    watched.play(0, 0.1)
    wait_for(lambda: watched.link.answer.record)
    watched.play(0.1, 3)
    wait_for(lambda: server.clips)
    assert list(server.clips) == ["clips/7/"]
    (tmp_path / "clip.mp4").write_bytes(server.clips["clips/7/"])
    assert [frame.joints.shape for frame in frames_of(tmp_path / "clip.mp4")] == [(18, 3)] * 11


def test_without_the_pose_model_the_station_is_blind_and_says_why(server, bench, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    bench("assembly-bench/pixels", {"actions": ASSEMBLY_MODEL}).play(0, 0.3)
    wait_for(lambda: server.reports)
    report = server.reports[0]
    assert (report.status, report.action, server.events) == ("no-model", None, [])
    assert report.problem.fields["name"] == "pose_landmark_full.tflite"
