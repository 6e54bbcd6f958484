"""A plant of real processes: two webs, an engine with a standby, two edges on one token, and the workers."""

import json
import threading
import time
from contextlib import closing, suppress
from itertools import cycle

import httpx
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from benchmarks.plant_harness import ENGINES, WEBS, Plant, missing_programs
from tests.ports import free_port
from tests.videos import write_clip
from tests.waiting import wait_for
from tests.workshops import IN_PRESS, hall_document, observations_of
from twin.plan.files import parse_plan

HALL = "workshops/hall/"
FILMED = ["gate", "dock"]
TOKEN = "twin_for-the-edges-of-this-test"


class Crowd(threading.Thread):
    """An outside detector that sees too many people at the press, and tells the webs by turns."""

    def __init__(self, webs):
        super().__init__(daemon=True)
        self.webs, self.plan, self.leaving = webs, parse_plan(hall_document()), threading.Event()
        self.start()

    def run(self):
        for web in cycle(self.webs):
            if self.leaving.wait(0.2):
                return
            seen = [each.model_dump() for each in observations_of(self.plan, IN_PRESS[:3], time.time())]
            with suppress(httpx.TransportError):
                web.post(f"{HALL}observations/", json=seen)

    def close(self):
        self.leaving.set()
        self.join()


@pytest.fixture
def plant(tmp_path):
    if missing := missing_programs():
        pytest.skip(f"{' and '.join(missing)} not installed")
    document, video = hall_document(), str(write_clip(tmp_path / "yard.mp4"))
    filmed = {"image_size": [320, 240], "fps": 1, "source": video, "counts_people": False}
    document["cameras"] += [{"slug": slug, "name": slug, **filmed} for slug in FILMED]
    (file := tmp_path / "hall.json").write_text(json.dumps(document))
    with Plant(tmp_path, environment={"TWIN_EDGE_TOKEN": TOKEN}, free_port=free_port, migrate=False) as plant:
        plant["web1"].arguments.append(f"--workshop={file}")
        for name in ("edge1", "edge2"):
            plant.add_edge(name, token=TOKEN)
        yield plant
        print(plant.logs())


@pytest.mark.timeout(900)
def test_a_plant_outlasts_its_engines_an_edge_redis_and_postgresql_and_raises_the_alarm_once(plant):
    def until(condition, what):
        def holds():
            with suppress(httpx.HTTPError):
                return condition()

        return wait_for(holds, what, timeout=300, every=0.5)

    def metric(web, name):
        families = text_string_to_metric_families(web.get("metrics/").raise_for_status().text)
        return [(each.labels, each.value) for family in families for each in family.samples if each.name == name]

    def values(web, name):
        return sorted(value for _, value in metric(web, name))

    def press(web):
        return web.get(f"{HALL}snapshot/").raise_for_status().json()["zones"]["press"]["state"]

    def maps_show_the_alarm():
        since = time.time()
        for name in WEBS:
            address = f"ws://127.0.0.1:{plant[name].port}/ws/{HALL}"
            with connect(address, additional_headers=headers, proxy=None, open_timeout=60) as viewer:
                for _ in range(600):
                    now = json.loads(viewer.recv(120))
                    stored = [alarm["id"] for alarm in now["alarms"] if alarm["kind"] == "max_people"]
                    if now["time"] > since and now["zones"]["press"]["state"] == "over" and any(stored):
                        break
                else:
                    pytest.fail(f"{name} shows {now}")

    def both_cameras_have_new_pictures():
        since = time.time()
        for web, camera in zip(webs, FILMED, strict=True):
            url = f"{HALL}cameras/{camera}/picture/"
            until(lambda: float(web.get(url).headers.get("X-Time", 0)) > since, camera)  # noqa: B023

    plant.start(*WEBS, *ENGINES)  # all at once, on an empty database
    plant.start("infer", "train", "beat")
    headers = {"Authorization": f"Bearer {plant.token('admin')}"}
    webs = [httpx.Client(base_url=f"{plant[name].url}/api/v1/", headers=headers, trust_env=False) for name in WEBS]
    until(lambda: "No edge" in webs[1].get(f"{HALL}camera-health/").text, "a camera to say that it has no edge")
    plant.start("edge1", "edge2")
    outside = {"Authorization": f"Bearer {TOKEN}"}
    detectors = [httpx.Client(base_url=web.base_url, headers=outside, trust_env=False) for web in webs]
    with closing(Crowd(detectors)), psycopg.connect(plant.database_url, autocommit=True) as database:
        maps_show_the_alarm()
        until(lambda: all(values(web, "twin_edge_cameras") == [1, 1] for web in webs), "the edges to share")
        until(lambda: all(values(web, "twin_processes") == [1, 1, 2] for web in webs), "all to be counted")
        both_cameras_have_new_pictures()
        plant["edge1"].kill()

        paused = until(plant.active_engine, "an engine")
        other = next(name for name in ENGINES if name != paused)
        plant[paused].pause()
        its_own = "SELECT 1 FROM pg_stat_activity WHERE application_name = %s"
        holder = database.execute("SELECT holder FROM live_lease").fetchone()
        until(lambda: plant.role_of(other) == "active", "the standby to take over")
        assert database.execute(its_own, holder).fetchall() == []
        maps_show_the_alarm()
        plant[paused].resume()
        until(lambda: plant.role_of(paused) == "standby", "the deposed engine to stand by")

        plant[other].kill()
        until(lambda: plant.role_of(paused) == "active", "the first to take over again")
        maps_show_the_alarm()

        until(lambda: values(webs[0], "twin_queue_worker") == [1, 1], "the workers")
        plant["redis"].kill()
        until(lambda: all(press(web) == "unknown" for web in webs), "unknown zones")
        assert httpx.get(f"{plant['web2'].url}/readyz", trust_env=False).status_code == 503
        plant["postgres"].stop()
        plant.start("redis", "postgres")
        until(lambda: all(press(web) == "over" for web in webs), "the plant to heal")
        maps_show_the_alarm()
        until(lambda: values(webs[0], "twin_edge_cameras") == [2], "one edge to take both cameras")
        both_cameras_have_new_pictures()

        alarms = until(lambda: webs[1].get(f"{HALL}alarms/").raise_for_status().json(), "the alarms")["results"]
        assert [alarm["closed"] for alarm in alarms if alarm["kind"] == "max_people"] == [None]
    plant[paused].stop()
    with psycopg.connect(plant.database_url) as database:
        assert database.execute("SELECT holder FROM live_lease").fetchone() == ("",)
