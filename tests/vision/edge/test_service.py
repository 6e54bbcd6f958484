import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.videos import noisy, scene
from tests.waiting import wait_for
from vision.detection.detector import Detector
from vision.edge.client import Assignment
from vision.edge.jobs import Orders
from vision.edge.service import Edge
from vision.video.frames import Frame


class Server:
    def __init__(self, cameras):
        self.cameras, self.statuses = cameras, {}

    def assignments(self):
        return self.cameras

    def orders(self):
        return Orders()

    def send(self, workshop, reports):
        self.statuses |= {report["camera"]: report["status"] for report in reports}
        return set()

    def call(self, *arguments, **options):
        pass

    def send_picture(self, camera, frame, report):
        pass


def feed(source, fps, stop):
    def render(size_wh):
        if source.endswith("broken"):
            raise ValueError("unsupported pixel format")
        return noisy(scene(size_wh=size_wh), time.time_ns())

    while not stop.wait(1 / fps):
        yield Frame(time.time(), (320, 240), render)


def test_a_camera_whose_frames_cannot_be_converted_is_offline_and_the_others_carry_on(tmp_path):
    server = Server([Assignment("hall", name, f"simulator:{name}", 5, None) for name in ("broken", "good")])
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(Edge(server, Detector(), tmp_path, {"simulator": feed}).run, stop)
        try:
            wait_for(lambda: running.done() or server.statuses == {"broken": "offline", "good": "ok"})
            assert not running.done()
        finally:
            stop.set()
