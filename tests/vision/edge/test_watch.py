import queue
import threading

from tests.waiting import wait_for
from vision.edge import watch as module
from vision.edge.client import Assignment
from vision.edge.health import Health
from vision.edge.watch import Watch
from vision.errors import InputError
from vision.video.frames import Frame

CAMERA = Assignment("hall", "ceiling", "rtsp://admin:hunter2@cam.example/1", 5, None)


def frame(time):
    return Frame(time, (4, 4), lambda size: None)


def test_the_newest_frame_wins_and_the_others_are_counted_as_dropped():
    sent, line = threading.Event(), queue.SimpleQueue()

    def opener(source, fps, stop):
        yield from map(frame, range(5))
        sent.set()
        stop.wait()

    watch = Watch(CAMERA, opener, Health(), line.put)
    sent.wait()
    newest, dropped = line.get().take()
    watch.done()
    watch.stop.set()
    assert (newest.time, dropped, line.qsize()) == (4, 4, 0)


def test_a_camera_is_tried_again_until_it_answers_and_its_fault_is_logged_once(monkeypatch, caplog):
    monkeypatch.setattr(module, "RETRY_S", 0.001)
    tries, outages, started = [], [], threading.Event()

    def opener(source, fps, stop):
        started.wait()
        tries.append(source)
        outages.append(watch.outage())
        if len(tries) == 1:
            raise RuntimeError(source)
        if len(tries) < 6:
            raise InputError("No answer.")
        yield frame(0)
        stop.wait()

    line = queue.SimpleQueue()
    watch = Watch(CAMERA, opener, Health(), line.put)
    started.set()
    wait_for(line.qsize)
    watch.recover(frame(0))
    assert watch.outage()
    watch.recover(frame(1e11))
    watch.stop.set()
    assert outages[-1]["status"] == "offline"
    assert watch.outage() is None
    assert caplog.text.count("No answer.") == 1
    assert "hunter2" not in caplog.text + str(outages)
