"""A simulation written to a folder, in the formats that ``replay``, ``detect`` and ``serve --workshop`` read."""

import json
import math
from collections.abc import Collection, Iterable
from fractions import Fraction
from pathlib import Path

import av
from tqdm import tqdm

from simulator.observations import observe
from simulator.renderer import Renderer
from simulator.scenery import Scenery
from simulator.sensor import Flaws
from simulator.world import World
from twin.plan.cameras import Camera
from twin.plan.files import document_text, plan_document
from twin.plan.workshop import Plan
from vision.errors import InputError

SUFFIX = "-simulated"
NOTHING_MOUNTED = {"backdrop": None, "hall_model": None}  # their files are kept by the server that they came from


def write_recording(world: World, folder: Path, flaws: Flaws, fps: float | None, filmed: Collection[str]) -> None:
    """``filmed`` names the cameras that get a video, or holds "all"."""
    models = {camera.slug: model for camera in world.plan.cameras if (model := camera.model())}
    if not models:
        raise InputError("%(workshop)s has no calibrated camera to simulate.", workshop=world.plan.name)
    filmed = models if "all" in filmed else filmed
    for slug in filmed:
        if slug not in models:
            raise InputError(
                "There is no calibrated camera “%(camera)s”. There are: %(known)s.",
                camera=slug,
                known=", ".join(models),
            )
    plan = _as_simulated(world.plan, fps, filmed)
    rates = [camera.fps for camera in plan.cameras if camera.slug in models]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "workshop.json").write_text(document_text(plan_document(plan)) + "\n", "utf-8")
    truth = (json.dumps(moment, separators=(",", ":")) for moment in world.truth(max(rates)))
    _write_lines(folder / "truth.jsonl", truth, math.ceil(world.duration_s * max(rates)))
    seen = (observation.model_dump_json(exclude_unset=True) for _, observation in observe(world, flaws, fps))
    _write_lines(folder / "observations.jsonl", seen, sum(math.ceil(world.duration_s * rate) for rate in rates))
    scenery = Scenery(plan) if filmed else None
    for camera in plan.cameras:
        if scenery and camera.slug in filmed:
            _film(world, camera, Renderer(scenery, models[camera.slug], world.seed), folder)


def _as_simulated(plan: Plan, fps: float | None, filmed: Collection[str]) -> Plan:
    """Under a slug of its own, so that importing it replaces no real workshop, and with no real camera's address."""
    cameras = tuple(
        camera.model_copy(
            update={"fps": fps or camera.fps, "source": f"{camera.slug}.mp4" if camera.slug in filmed else None}
        )
        for camera in plan.cameras
    )
    slug = plan.slug.removesuffix(SUFFIX)[: 50 - len(SUFFIX)] + SUFFIX
    return plan.model_copy(update={"slug": slug, "simulated": True, "cameras": cameras, **NOTHING_MOUNTED})


def _film(world: World, camera: Camera, renderer: Renderer, folder: Path) -> None:
    """A video, and beside it the exact boxes of each frame."""
    frames = math.ceil(world.duration_s * camera.fps)
    (width, height), rate = camera.image_size, Fraction(camera.fps).limit_denominator(1000)
    colours = "yuv444p" if width % 2 or height % 2 else "yuv420p"
    with av.open(folder / f"{camera.slug}.mp4", "w") as video:
        stream = video.add_stream("libx264", rate, {"preset": "veryfast"}, width=width, height=height, pix_fmt=colours)

        def shoot(frame: int) -> str:
            picture, boxes = renderer.labelled(world.at(frame / camera.fps), time=frame / camera.fps)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
            people = [{"box": box} for box in boxes.tolist()]
            return json.dumps({"frame": frame, "time": round(frame / camera.fps, 3), "people": people})

        _write_lines(folder / f"{camera.slug}.truth.jsonl", map(shoot, range(frames)), frames)
        video.mux(stream.encode())


def _write_lines(path: Path, lines: Iterable[str], count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in tqdm(lines, path.name, count, unit="line", disable=None))
