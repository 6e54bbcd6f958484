import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from twin.accounts.tokens import set_built_in_token
from vision.detection.detector import Detector
from vision.edge import work
from vision.edge.client import Client
from vision.edge.service import Edge
from workshop_twin.management.commands.edge import OPENERS, PIPELINES

SECRET = "twin_of-the-edge-in-tests"


@contextmanager
def running_edge(url, home, openers=OPENERS, pipelines=PIPELINES):
    """A real edge in this process, as `serve`'s own."""
    work.NICENESS = 0  # or a job that holds the GIL would starve the test's own server on a busy machine
    set_built_in_token(SECRET)
    stop, edge = threading.Event(), Edge(Client(url, SECRET), Detector(), home, openers, pipelines)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(edge.run, stop)
        try:
            yield edge
        finally:
            stop.set()
        running.result()
