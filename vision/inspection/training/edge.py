"""Training the edge model. It needs neither torch nor a download: its networks are frozen."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vision.detection.spec import ONNX_FILE, SPEC_FILE
from vision.errors import InputError
from vision.inspection.classifier import CLEAN, Exemplars
from vision.inspection.evaluation import agreement, evaluate
from vision.inspection.examples import Example, split
from vision.inspection.exposure import exposure_limits
from vision.inspection.features import Backbone, FineNetwork
from vision.inspection.results import GOOD
from vision.inspection.spec import (
    BOXES_FOLDER,
    CLASSES_FILE,
    FEATURES_FILE,
    FINE_FILE,
    SHIPPED_DEFECTS_MODEL,
    SURFACE_FILE,
    InspectionSpec,
    read_arrays,
    write_arrays,
    write_report,
)
from vision.inspection.surface import FLOOR, Surface
from vision.inspection.trade_off import Point, trade_off
from vision.inspection.training.classes import fit_classes
from vision.inspection.training.good import fit_surface
from vision.inspection.training.lessons import by_class, in_turn, tile_size
from vision.inspection.training.reading import Reader, Reading, exemplars_of
from vision.inspection.training.twins import same_parts
from vision.training.budget import Budget

MIN_GOOD, MIN_DEFECTIVE = 5, 2
MAX_PICTURES = 800  # of a class
MAX_CELLS = 1_200_000  # of good surface; they take a gigabyte
READING_SHARE = 0.55  # of the time; fitting takes most of the rest
WIDEST_LIMIT = 12.0  # in weighted deviations, however far away the known defects lie


def train_defects(
    examples: Sequence[Example], folder: Path, budget: Budget, start_from: Path | None = None
) -> dict[str, Any]:
    """Write an edge model. It keeps what ``start_from`` knows, and takes up a fine network or boxes in ``folder``."""
    learning, apart = split(examples)
    base = InspectionSpec.read(start_from, "edge") if start_from else None
    classes, left_out = _learnable(by_class(learning), base.classes if base else ())
    names = tuple(sorted({*classes, *(base.classes if base else ())}))
    good = classes.get(GOOD, [])
    keeps_surface = GOOD in names and not _outgrows(len(good), start_from if base and GOOD in base.classes else None)
    tile_px = base.tile_px if base and (keeps_surface or not good) else tile_size(good or in_turn([*classes.values()]))
    folder.mkdir(parents=True, exist_ok=True)
    _inherit(folder, start_from, keeps_surface)

    reader = Reader(Backbone(folder / FEATURES_FILE), tile_px, {name: len(each) for name, each in classes.items()})
    readings: list[Reading] = []
    if good and not keeps_surface:
        reader.fine = FineNetwork(folder / FINE_FILE) if (folder / FINE_FILE).exists() else None
        share = READING_SHARE * len(good) / sum(reader.counts.values())
        readings = _learn_surface(reader, classes.pop(GOOD), folder, budget, share)
    reader.surface = Surface(folder) if GOOD in names else None
    keep_s = budget.left_s * (1 - READING_SHARE)
    readings += reader.read_all(
        in_turn([*classes.values()]), budget, lambda done: done >= MIN_GOOD * len(classes) and budget.left_s < keep_s
    )
    curve = _set_limit(folder, readings, is_new=not keeps_surface) if GOOD in names else []

    budget.report("training")
    exemplars, limits = exemplars_of(readings, names), exposure_limits(np.vstack([each.exposures for each in readings]))
    if start_from and base:
        inherited = read_arrays(start_from / CLASSES_FILE)
        exemplars = _with_inherited(exemplars, Exemplars.from_arrays(inherited), [names.index(n) for n in base.classes])
        limits = np.minimum(limits, inherited["exposure_limits"])
    fitted = fit_classes(exemplars, names.index(GOOD) if GOOD in names else None)
    write_arrays(folder / CLASSES_FILE, fitted.arrays | {"exposure_limits": limits})
    InspectionSpec(tier="edge", classes=names, tile_px=tile_px).write(folder)

    budget.report("scoring")
    report = {
        "classes": list(names),
        "pictures": {name: len(set(exemplars.pictures[exemplars.class_ids == n])) for n, name in enumerate(names)},
        "left_out": left_out,
        "fine": (folder / FINE_FILE).exists(),
        "method": "cross-validation",
        **agreement([names[n] for n in fitted.truth], [names[n] for n in fitted.found], names),
        "curve": curve,
    }
    if apart:
        report["held_out"] = evaluate(
            folder, in_turn([*by_class(apart).values()]), keep_going=lambda: budget.left_s > 2
        )
    write_report(folder, report)
    return report


def _learnable(classes: dict[str, list[Example]], known: Sequence[str]) -> tuple[dict[str, list[Example]], list[str]]:
    """The classes that have enough pictures, and the names of the others."""
    enough = {
        name: examples[:MAX_PICTURES]
        for name, examples in classes.items()
        if name in known or len(examples) >= (MIN_GOOD if name == GOOD else MIN_DEFECTIVE)
    }
    if not enough:
        raise InputError(
            "Too few pictures: a good surface needs at least %(good)s, and a defect at least %(defective)s.",
            good=MIN_GOOD,
            defective=MIN_DEFECTIVE,
        )
    return enough, [name for name in classes if name not in enough]


def _outgrows(pictures: int, surface_in: Path | None) -> bool:
    """Whether there are good pictures enough to learn the surface afresh."""
    before = int(read_arrays(surface_in / SURFACE_FILE)["pictures"]) if surface_in else 0
    return pictures >= max(MIN_GOOD, before / 2)


def _inherit(folder: Path, start_from: Path | None, keeps_surface: bool) -> None:
    source = start_from or SHIPPED_DEFECTS_MODEL
    if start_from and start_from.resolve() == folder.resolve():
        raise InputError("%(file)s: the new model would overwrite the one that it starts from.", file=folder)
    names = [FEATURES_FILE]
    if keeps_surface:
        (folder / FINE_FILE).unlink(missing_ok=True)
        names += [SURFACE_FILE, FINE_FILE]
    elif start_from and not (folder / FINE_FILE).exists():
        names.append(FINE_FILE)
    if start_from and not (folder / BOXES_FOLDER).exists():
        names += [f"{BOXES_FOLDER}/{SPEC_FILE}", f"{BOXES_FOLDER}/{ONNX_FILE}"]
    for name in names:
        if (source / name).exists() and (source / name).resolve() != (folder / name).resolve():
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(source / name, folder / name)


def _learn_surface(reader: Reader, good: list[Example], folder: Path, budget: Budget, share: float) -> list[Reading]:
    """Write the surface, from as many pictures as ``share`` of the time lets it read."""
    readings: list[Reading] = []
    keep_s = budget.left_s * (1 - share)

    def is_enough(done: int) -> bool:
        cells = sum(tile.cells[..., 0].size for reading in readings for tile in reading.good_tiles)
        return done >= MIN_GOOD and (budget.left_s < keep_s or cells > MAX_CELLS)

    for reading in reader.read_all(good, budget, is_enough):
        readings.append(reading)
    studied = [tile for reading in readings for tile in reading.good_tiles]
    pictures = np.repeat(np.arange(len(readings)), [len(reading.good_tiles) for reading in readings])
    groups = same_parts(np.stack([reading.fingerprint for reading in readings]))[pictures]
    arrays, scores = fit_surface(studied, groups, float(np.mean([reading.tiles for reading in readings])), budget)
    by_picture = np.array([scores[pictures == number].max() for number in range(len(readings))])
    notes = {"fine": np.array(reader.fine is not None), "pictures": np.array(len(readings)), "good_scores": by_picture}
    write_arrays(folder / SURFACE_FILE, arrays | notes | {"good_log_odds": np.array(0.0)})
    for reading in readings:
        reading.good_tiles.clear()
    return readings


def _set_limit(folder: Path, readings: list[Reading], *, is_new: bool) -> list[Point]:
    """Where every known defect lies far from every good picture, the limit moves into the gap. Gives the curve."""
    arrays = read_arrays(folder / SURFACE_FILE)
    limit, good = float(arrays["limit"]), arrays["good_scores"]
    defective = np.array([each.anomaly for each in readings if each.anomaly is not None]) * (limit - FLOOR) + FLOOR
    if len(defective) >= MIN_GOOD:
        if is_new and defective.min() > good.max():
            limit = max(limit, min(WIDEST_LIMIT, float(defective.min() + good.max()) / 2))
        within = [((scores <= limit).sum() + 1) / (len(scores) + 2) for scores in (good, defective)]
        # Half the evidence, as the classifier looks through the same network.
        log_odds = max(0.0, np.log(within[0] / within[1]) / 2)
        write_arrays(folder / SURFACE_FILE, arrays | {"limit": np.array(limit), "good_log_odds": np.array(log_odds)})
    return trade_off(*(((scores - FLOOR) / (limit - FLOOR)).clip(min=0).tolist() for scores in (good, defective)))


def _with_inherited(own: Exemplars, inherited: Exemplars, class_ids: list[int]) -> Exemplars:
    """A picture that comes again, perhaps under another class, replaces what was learned from it."""
    old_ids = np.array(class_ids)[inherited.class_ids]
    is_full = np.bincount(own.class_ids[own.kinds == CLEAN], minlength=old_ids.max() + 1) >= MAX_PICTURES
    kept = ~np.isin(inherited.pictures, own.pictures) & ~is_full[old_ids]
    return Exemplars(
        np.vstack([own.statistics, inherited.statistics[kept]]),
        np.concatenate([own.class_ids, old_ids[kept]]),
        np.concatenate([own.pictures, inherited.pictures[kept]]),
        np.concatenate([own.kinds, inherited.kinds[kept]]),
    )
