"""The main job from an installed package, with no network: installed.py FOLDER [WORKSHOP_FILE]. See `installs`."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from visitor import become_admin, read_pages, see_people, until

TWIN = Path(sys.executable).with_name("workshop-twin")


@contextmanager
def serving(home: Path, *options: str) -> Iterator[httpx.Client]:
    print("serve", *options, flush=True)
    log = home.with_suffix(".log")
    with log.open("w") as output, httpx.Client(base_url="http://127.0.0.1:8000", timeout=120) as client:
        environment = os.environ | {"TWIN_HOME": str(home)}
        server = subprocess.Popen([TWIN, "serve", *options], env=environment, stdout=output, stderr=output)
        try:
            become_admin(client, log)
            yield client
        except BaseException:
            print(log.read_text())
            raise
        finally:
            server.terminate()
            status = server.wait(120)
    assert status == 0, log.read_text()
    for line in re.findall(r"(?:ERROR|CRITICAL) .{,200}", log.read_text())[:10]:
        print("  it logged:", line)


def see_inspection(client: httpx.Client, picture: Path) -> None:
    def newest() -> list[dict[str, object]]:
        return list(client.get("/api/v1/workshops/demo/records/").raise_for_status().json()["results"][:1])

    before = newest()
    (record,) = until(lambda: found if (found := newest()) != before else None, "a newly inspected part")
    stored = client.get(f"/api/v1/workshops/demo/records/{record['id']}/pictures/original/")
    picture.write_bytes(stored.raise_for_status().content)
    subprocess.run([TWIN, "inspect", picture, "--out", picture.with_suffix(".jsonl")], check=True)
    print("  `inspect` says", json.loads(picture.with_suffix(".jsonl").read_text())["verdict"])


def miss_a_model(folder: Path, video: Path) -> None:
    began = time.monotonic()
    done = subprocess.run([TWIN, "adapt", video, "--out", folder / "fitted"], capture_output=True, text=True)
    print(f"adapt, after {time.monotonic() - began:.0f} s: {done.stderr.strip()}")
    assert done.returncode and "download_models FOLDER facebook/detr-resnet-50" in done.stderr


def main(folder: Path, workshop: Path | None = None) -> None:
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "there is a network here"
    (folder / "pictures").mkdir(parents=True)
    with serving(folder / "demo", "--demo") as client:
        see_people(client, "demo")
        read_pages(client, "demo")
        see_inspection(client, folder / "pictures/part.png")
    if workshop:
        with serving(folder / "own", "--workshop", str(workshop)) as client:
            see_people(client, json.loads(workshop.read_text())["slug"])
    miss_a_model(folder, folder / "pictures")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
