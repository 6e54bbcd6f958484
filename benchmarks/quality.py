"""Pictures a second through the API, and the QC pages with a million records.

Run as ``python -m benchmarks.quality``. Its databases are its own, and take about 1 GB while it runs.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import cv2
import httpx
import numpy as np
from websockets.sync.client import connect

from benchmarks.data import DATA
from benchmarks.server import cpu_s, running
from simulator.steel import random_part
from vision.inspection.inspector import Inspector
from vision.inspection.pictures import decode_picture
from workshop_twin.ports import free_address

PICTURES = 300
SENDERS = 4
CASES = "import django; django.setup(); from benchmarks import quality_cases; quality_cases."


def pictures() -> list[bytes]:
    found = sorted((DATA / "neu").rglob("*.jpg"))
    if found:
        return [path.read_bytes() for path in found[:: len(found) // PICTURES][:PICTURES]]
    print("The NEU pictures are missing, so these are simulated.")
    return [cv2.imencode(".jpg", random_part(seed)[0][:200, :200])[1].tobytes() for seed in range(PICTURES)]


def model_alone_s(files: list[bytes]) -> float:
    inspector, began = Inspector(), time.process_time()
    for data in files:
        inspector.inspect(decode_picture(data, ""))
    return (time.process_time() - began) / len(files)


def note_ticks(url: str, headers: dict[str, str], ticks: list[float], stop: threading.Event) -> None:
    with connect(url, additional_headers=headers, proxy=None) as socket:
        while not stop.is_set():
            ticks.append(json.loads(socket.recv())["time"])
            socket.send("ack")


def send_zip(client: httpx.Client, files: list[bytes]) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for number, data in enumerate(files):
            archive.writestr(f"C2/{number}.jpg", data)
    answer = client.post("inspection-uploads/", data={"product": "deciding"}, files={"file": ("all.zip", packed)})
    while not (upload := answer.raise_for_status().json())["finished"]:
        time.sleep(0.3)
        answer = client.get(f"inspection-uploads/{upload['id']}/")
    assert not upload["refused"]


def intake(home: str) -> None:
    files, (host, port) = pictures(), free_address()
    alone_s = model_alone_s(files[:100])
    print(f"Decoding and the model alone, with boxes: {alone_s * 1e3:.1f} ms of CPU a picture\n")
    print("| product | pictures/s | server CPU ms a picture | × the model alone | longest gap between ticks, ms |")
    print("|---|---|---|---|---|")
    with running(home, "-c", f"{CASES}host({host!r}, {port})") as server:
        headers = {"Authorization": f"Bearer {server.stdout.readline().decode().strip()}"}
        server.stdout.readline()
        base = f"{host}:{port}/api/v1/workshops/demo/"
        with httpx.Client(base_url=f"http://{base}", headers=headers, trust_env=False, timeout=60) as client:
            for product in ("deciding", "in-shadow"):

                def send(number: int, product: str = product) -> None:
                    fields = {"product": product, "station": "surface-inspection", "batch": "C1"}
                    image = {"image": (f"{number}.jpg", files[number])}
                    key = {"Idempotency-Key": f"{product}-{number}"}
                    client.post("inspections/", data=fields, files=image, headers=key).raise_for_status()

                send(0)
                ticks: list[float] = []
                stop = threading.Event()
                with ThreadPoolExecutor(1) as watcher, ThreadPoolExecutor(SENDERS) as senders:
                    watcher.submit(note_ticks, f"ws://{host}:{port}/ws/workshops/demo/", headers, ticks, stop)
                    before, began = cpu_s(server), time.monotonic()
                    try:
                        sent = len(list(senders.map(send, range(1, len(files)))))
                    finally:
                        stop.set()
                    each_s, rate = (cpu_s(server) - before) / sent, sent / (time.monotonic() - began)
                gap_ms = np.diff(ticks).max() * 1e3
                print(f"| {product} | {rate:.0f} | {each_s * 1e3:.1f} | {each_s / alone_s:.1f} | {gap_ms:.0f} |")
            before, began = cpu_s(server), time.monotonic()
            send_zip(client, files)
            each_s, rate = (cpu_s(server) - before) / len(files), len(files) / (time.monotonic() - began)
            print(f"| deciding, as one ZIP | {rate:.0f} | {each_s * 1e3:.1f} | {each_s / alone_s:.1f} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["intake", "pages"])
    options = parser.parse_args()
    if options.only != "pages":
        with tempfile.TemporaryDirectory() as home:
            intake(home)
    if options.only != "intake":
        with tempfile.TemporaryDirectory() as home:
            settings = {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.settings"}
            program = f"{CASES}pages({options.records})"
            subprocess.run([sys.executable, "-u", "-c", program], env=os.environ | settings, check=True)


if __name__ == "__main__":
    main()
