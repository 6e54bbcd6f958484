"""RTSP cameras through a real ``serve`` with its default settings, to a viewer on the socket.

The cameras, mediamtx and the viewer run on the same machine. Delays mean something only when it is otherwise idle.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np

from benchmarks.cameras_beside import Beside
from benchmarks.cameras_footage import ANALYSED_FPS, Footage, workshop_document
from benchmarks.cameras_meters import CameraFigures, Processes, Viewer
from benchmarks.cameras_streams import Streams, rtsp_server
from benchmarks.server import running
from benchmarks.yolo import Yolo
from workshop_twin.ports import free_address

LOOK_EVERY_S = 5.0
PEER_CAMERAS = 5  # it cannot keep up with many more


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--cameras", type=int, default=19, help="more than the machine can take shows overload")
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: TWIN_MODEL, or the shipped detector")
    parser.add_argument("--scene", choices=("busy", "still"), default="busy")
    parser.add_argument("--size", type=int, nargs=2, default=(1088, 704), metavar=("W", "H"), help="4K: 3840 2160")
    parser.add_argument("--fps", type=int, default=5, choices=range(5, 61, 5), help="sent; five are to be analysed")
    parser.add_argument("--beside", action="store_true", help="with inspections, a training run and long reports")
    parser.add_argument("--peer", action=argparse.BooleanOptionalAction, default=True, help="then time YOLO26n too")
    parser.add_argument("--warm-up", type=float, default=30, metavar="SECONDS", help="once serve answers")
    return parser.parse_args()


def main() -> None:
    chosen = options()
    if chosen.model:
        os.environ["TWIN_MODEL"] = str(chosen.model.resolve())
    footage = Footage(chosen.scene, tuple(chosen.size), chosen.fps)
    with tempfile.TemporaryDirectory() as folder, rtsp_server(Path(folder)) as rtsp:
        urls = [f"{rtsp}/{number}" for number in range(chosen.cameras)]
        ours_ms = measure(chosen, footage, urls, Path(folder))
        if chosen.peer and not chosen.beside:
            peer, urls = Yolo(footage.size_wh), urls[:PEER_CAMERAS]
            with Streams(footage, urls):
                peer_ms = peer.live_cpu_ms(urls)
            print(f"\nDecoding, YOLO26n and ByteTrack take {peer_ms:.1f} ms a frame of {len(urls)} of these streams.")
            print(f"All of `serve` takes {ours_ms / peer_ms:.2f} of that.")


def measure(chosen: argparse.Namespace, footage: Footage, urls: list[str], folder: Path) -> float:
    """Prints the figures, and returns the CPU time a frame in ms."""
    home, file, (host, port) = str(folder / "home"), folder / "bench.json", free_address()
    file.write_text(json.dumps(workshop_document(urls, footage.size_wh)))
    with running(home, "-m", "workshop_twin", "create_token", "--role=admin") as command:
        headers = {"Authorization": f"Bearer {command.communicate()[0].decode().strip()}"}
    api = httpx.Client(base_url=f"http://{host}:{port}/api/v1/", headers=headers, timeout=300, trust_env=False)
    beside = Beside(home, api) if chosen.beside else None
    with (
        api,
        Streams(footage, urls) as streams,
        running(home, "-m", "workshop_twin", "serve", f"--port={port}", f"--workshop={file}") as serve,
        ThreadPoolExecutor(1) as pool,
    ):
        if not (serve.stdout and serve.stdout.readline()):
            sys.exit("serve did not start.")
        with Viewer(f"ws://{host}:{port}/ws/workshops/bench/", headers) as viewer:
            time.sleep(chosen.warm_up)
            processes, began = Processes(serve), time.time()
            ended = began + 60 * chosen.minutes
            others = pool.submit(beside.run, ended) if beside else None
            while (left_s := ended - time.time()) > 0:
                time.sleep(min(left_s, LOOK_EVERY_S))
                processes.look()
            streams.finish()
        alarms = api.get("workshops/bench/alarms/").raise_for_status().json()["count"]
        waits = others.result() if others else ""

    cameras = [CameraFigures.of(viewer, number, sent, began, ended) for number, sent in enumerate(streams.sent)]
    people = np.mean(viewer.people[slice(*np.searchsorted(viewer.arrivals, (began, ended)))])
    print(f"{len(urls)} cameras of {footage} for {chosen.minutes:g} min, after {chosen.warm_up:g} s of warm-up.")
    print(f"On average {people:.0f} people were on the map. There were {alarms} alarms.\n")
    frames = max(1, sum(camera.analysed for camera in cameras))
    report_frames(cameras, ended - began, footage.fps)
    used_s = report_processes(processes, ended - began, frames)
    print(waits, end="")
    return 1e3 * used_s / frames


def report_frames(cameras: list[CameraFigures], seconds: float, fps: int) -> None:
    published, analysed = sum(each.published for each in cameras), sum(each.analysed for each in cameras)
    rates, delays_ms = [each.analysed / seconds for each in cameras], [1e3 * each.delays_s for each in cameras]
    p50, p95, worst = np.percentile(np.concatenate(delays_ms), (50, 95, 100), method="higher")
    last_p95 = np.percentile(np.concatenate([each[-len(each) // 5 :] for each in delays_ms]), 95, method="higher")
    figures = {
        "Frames published": published,
        "Analysed, of five a second": f"{analysed / (published * ANALYSED_FPS / fps):.1%}",
        "Frames a second: slowest, median, fastest camera": "{:.2f}, {:.2f}, {:.2f}".format(
            *np.percentile(rates, (0, 50, 100))
        ),
        "Camera to viewer: p50, p95, worst": f"{p50:.0f}, {p95:.0f}, {worst:.0f} ms",
        "p95 in the last fifth": f"{last_p95:.0f} ms",
        "Cameras shown as working": f"{np.mean([each.ok for each in cameras]):.1%} of the time",
        "Cameras shown as slowed": f"{np.mean([each.slowed for each in cameras]):.1%} of the time",
    }
    print("| frames | |\n|---|---|\n" + "".join(f"| {name} | {value} |\n" for name, value in figures.items()))


def report_processes(processes: Processes, seconds: float, frames: int) -> float:
    """Returns all the CPU time of ``serve``."""
    looks, cpu_s = processes.memory_mb, processes.cpu_s()
    ours_s, totals = cpu_s.pop("benchmark"), [np.sum(list(look.values()), axis=0) for look in looks]
    moments = (0, len(looks) // 2, -1, int(np.argmax([pss for pss, _ in totals])))
    rows = {name: (used, [looks[at].get(name) for at in moments]) for name, used in cpu_s.items()}
    rows["**all of `serve`**"] = sum(cpu_s.values()), [tuple(totals[at]) for at in moments]
    rows["cameras, mediamtx and viewer"] = ours_s, [None] * len(moments)
    print("| process | CPU ms a frame | of a core | PSS / RSS MB: start | middle | end | peak |\n" + "|---" * 7 + "|")
    for name, (used, memory) in rows.items():
        sizes = " | ".join(f"{each[0]:.0f} / {each[1]:.0f}" if each else "" for each in memory)
        print(f"| {name} | {1e3 * used / frames:.2f} | {used / seconds:.0%} | {sizes} |")
    return sum(cpu_s.values())


if __name__ == "__main__":
    main()
