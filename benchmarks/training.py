"""What background work costs: idle workers' memory, a job's wait, and the CPU that a job leaves to detection.

The waits are wall time, and mean something only on an idle machine.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import django
import numpy as np
import psutil
from django.utils.module_loading import import_string

from benchmarks.server import cpu_s, running
from vision.detection.detector import Detector

WATCH_S = 4.0
MB = 2**20


def touch(path: str) -> None:
    Path(path).touch()


def spin(path: str, core: int) -> None:
    """Keep one core busy for as long as the file exists."""
    os.sched_setaffinity(0, {core})
    (file := Path(path)).write_text(str(os.getpid()))
    while file.exists():
        sum(range(100_000))


def wait_for(file: Path) -> float:
    began = time.monotonic()
    while not file.exists():
        if time.monotonic() - began > 120:
            sys.exit("No worker took the job.")
        time.sleep(0.005)
    return time.monotonic() - began


def share_left(detector: Detector, file: Path) -> float:
    """Of the time that detection and the spinning process get together on their one core."""
    wait_for(file)
    time.sleep(0.1)
    rival, frame = psutil.Process(int(file.read_text())), np.zeros((704, 1088, 3), np.uint8)
    ours, theirs, until = time.thread_time(), cpu_s(rival), time.monotonic() + WATCH_S
    while time.monotonic() < until:
        detector.detect(frame, 0.5)
    ours, theirs = time.thread_time() - ours, cpu_s(rival) - theirs
    file.unlink()
    return ours / (ours + theirs)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, ExitStack() as stack:
        os.environ |= {"TWIN_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "workshop_twin.worker_settings"}
        django.setup()
        import_string("workshop_twin.command.DatabaseCommand")().prepare()
        send = import_string("twin.jobs.sending.send")  # its models load only once Django is set up
        commands = (["worker", "infer"], ["worker", "train"], ["beat"])
        idle = [stack.enter_context(running(home, "-m", "workshop_twin", *command)) for command in commands]
        send("benchmarks.training.touch", "train", {"path": f"{home}/ready"})
        wait_for(Path(home, "ready"))
        time.sleep(5)
        spent = cpu_s(*idle)
        time.sleep(10)
        sizes = [process.memory_full_info().pss / MB for process in idle]
        print(f"Two idle workers and beat: {sum(sizes):.0f} MB, {(cpu_s(*idle) - spent) / 10:.1%} of a core")

        waits = []
        for number in range(11):
            send("benchmarks.training.touch", "infer", {"path": f"{home}/{number}"})
            waits.append(wait_for(Path(home, str(number))))
        print(f"A job begins after {waits[0]:.1f} s cold, {statistics.median(waits[1:]) * 1000:.0f} ms warm")

        core, file, detector = min(os.sched_getaffinity(0)), Path(home, "spin"), Detector()
        os.sched_setaffinity(0, {core})
        send("benchmarks.training.spin", "train", {"path": str(file), "core": core})
        beside_job = share_left(detector, file)
        code = f"from benchmarks.training import spin; spin({str(file)!r}, {core})"
        with subprocess.Popen([sys.executable, "-c", code], start_new_session=True):
            beside_plain = share_left(detector, file)
        print(f"Detection keeps {beside_job:.1%} of a core beside a job, {beside_plain:.1%} beside a plain process")


if __name__ == "__main__":
    main()
