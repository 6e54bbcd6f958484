"""``serve`` as users run it: real processes, a real edge and real video."""

import json
import math
import re
import signal
import socket
import time

from playwright.sync_api import expect
from redis import Redis
from websockets.sync.client import connect

from tests.peers import listening
from tests.ports import free_port
from tests.servers import alive
from tests.videos import write_clip
from tests.waiting import wait_for
from tests.workshops import hall_document

LOOP_OF_THE_VIDEO_MS = 120_000


def assert_one_line(done, told):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    assert told in done.stderr


def test_a_busy_port_is_one_clear_line(server):
    with socket.create_server(("127.0.0.1", server.port)):
        assert_one_line(server.command("serve", "--port", server.port, check=False), f"Port {server.port} is in use")


def test_a_mistyped_setting_is_one_clear_line(server):
    server.environment["DATABASE_URL"] = "localhost/twin"
    assert_one_line(server.command("serve", "--port", server.port, check=False), "DATABASE_URL must start with")


def test_a_malformed_workshop_file_is_one_clear_line(server, tmp_path):
    (file := tmp_path / "hall.json").write_text(json.dumps(hall_document(time_zone="Mars")))
    done = server.command("serve", "--port", server.port, "--workshop", file, check=False)
    assert_one_line(done, f"{file}: “Mars” is not a time zone")


def test_bad_sources_each_give_one_message_and_the_other_cameras_carry_on(server, tmp_path):
    write_clip(tmp_path / "good.mp4", movflags="faststart")
    whole = (tmp_path / "good.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "notes.mp4").write_text("This is no video.\n" * 100)
    bad = {
        "cut": "cut.mp4",
        "notes": "notes.mp4",
        "absent": "absent.mp4",
        "closed": f"rtsp://admin:hunter2@127.0.0.1:{free_port()}/stream",
    }
    document = hall_document()
    [camera] = document["cameras"]
    document["cameras"] = [camera | {"slug": slug, "source": at} for slug, at in (bad | {"good": "good.mp4"}).items()]
    (tmp_path / "hall.json").write_text(json.dumps(document))
    api = server.start("--workshop", tmp_path / "hall.json").api("viewer")

    def settled():
        cameras = api.get("workshops/hall/snapshot/").json()["cameras"]
        return cameras["good"]["status"] == "ok" and all(cameras[slug].get("problem") for slug in bad) and cameras

    cameras = wait_for(settled, "each camera's state", every=0.2)
    assert {cameras[slug]["status"] for slug in bad} == {"offline"}
    wait_for(lambda: api.get("workshops/hall/cameras/good/picture/").status_code == 200, "a picture", every=0.2)

    children = server.children().values()
    assert not any("libtorch" in region.path for child in children for region in child.memory_maps())
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    assert not any(map(alive, children))
    output = server.output()
    assert [output.count(f"Camera hall/{slug}: ") for slug in bad] == [1] * len(bad)
    assert "Traceback" not in output
    assert "hunter2" not in output + json.dumps(cameras)


def test_it_outlasts_its_children_and_redis_and_they_do_not_outlast_it(server, redis, tmp_path):
    def snapshots_flow():
        with connect(f"{server.socket_url}/ws/workshops/hall/", additional_headers=token, proxy=None) as viewer:
            since = time.time()
            return [json.loads(viewer.recv(60))["time"] for _ in range(4)][-1] > since

    def through_redis():
        with Redis(port=redis.port) as client, client.pubsub(ignore_subscribe_messages=True) as listener:
            listener.psubscribe("*snapshots")
            return wait_for(listener.get_message, "a snapshot in Redis")

    (tmp_path / "hall.json").write_text(json.dumps(hall_document()))
    server.environment["REDIS_URL"] = redis.url
    token = {"Authorization": server.start("--workshop", tmp_path / "hall.json").api().headers["Authorization"]}
    assert through_redis() and snapshots_flow()
    redis.stop()
    assert snapshots_flow()
    redis.start()
    assert through_redis() and snapshots_flow()
    assert_one_line(server.command("serve", "--port", 0, check=False), "already running")

    first = wait_for(lambda: len(found := server.children()) == 2 and found, "both children")
    assert {each.laddr.ip for each in first["web"].net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
    for child in first.values():
        child.kill()
    second = wait_for(lambda: len(found := set(server.children().values()) - set(first.values())) == 2 and found)
    server.wait_until_serving()
    assert snapshots_flow()

    server.process.kill()
    wait_for(lambda: not any(map(alive, second)), "the children to end")
    assert not listening(server.port)


def test_real_video_shows_people_moving_on_the_map_and_the_junction_alarms(data, server, page):
    first_seen, walked_m = {}, [0.0]

    def follow(text):
        for person in json.loads(text)["people"]:
            place = (person["x"], person["y"])
            walked_m.append(math.dist(place, first_seen.setdefault(person["id"], place)))

    server.start("--workshop", data / "pets" / "workshop.json")
    page.on("websocket", lambda opened: opened.on("framereceived", follow))
    page.add_init_script("""localStorage["map:pets"] = '{"mode": "2d"}'""")  # 3D in software would starve the detector
    server.create_admin(page)
    expect(page).to_have_url(f"{server.url}/workshops/pets/")

    expect(page.locator("#map")).to_have_attribute("data-people", re.compile("[1-9]"))
    expect(page.locator(".map-monitor canvas")).to_have_attribute("data-boxes", re.compile("[1-9]"))
    drawn = page.locator("canvas.map-people")
    picture = drawn.evaluate("canvas => canvas.toDataURL()")
    wait_for(lambda: drawn.evaluate("canvas => canvas.toDataURL()") != picture and max(walked_m) > 2, "people to walk")

    alarms = page.locator("[data-part=alarm-list]")
    expect(alarms).to_contain_text("Too many people", timeout=LOOP_OF_THE_VIDEO_MS)
    expect(page.get_by_role("region", name="Open alarms")).to_contain_text("Junction")
    alarm = page.request.get(f"{server.url}/api/v1/workshops/pets/alarms/?kind=max_people").json()["results"][-1]
    assert (alarm["subject"], alarm["limit"], alarm["recording"]) == ("junction", 3, True)
    assert alarm["peak"] >= 4
