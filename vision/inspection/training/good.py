"""Learning a good surface from good pictures alone. Each is scored by parts that never saw it, to set the limit."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from sklearn.neural_network import MLPClassifier

from vision.arrays import Floats, Image, Ints
from vision.inspection.features import CELL_PX, Backbone, Features, FineNetwork
from vision.inspection.gaussians import Gaussian, half_squares, nearest
from vision.inspection.surface import WEIGHTS, flaw_logits, worst
from vision.inspection.training.copies import flipped
from vision.inspection.training.flaws import with_flaws
from vision.training.budget import Budget

GOOD_PASSED = 0.85  # the share of good pictures within the default limit
WHOLE_FOLDS = 8
BANK_PATCHES = 16_000
PATCH_AXES = 128
HEADS = 3  # each leaves out a third of the pictures, and is scored on those
HIDDEN_UNITS = 64
ROUNDS = 3  # between them, the good cells that look most like flaws are added
STEPS_A_ROUND = (50, 400)
BATCH = 256


@dataclass(frozen=True)
class GoodTile:
    statistics: Floats
    cells: Floats
    patches: Floats
    flawed_cells: Floats  # from spoiled copies
    sound_cells: Floats


def study(
    image: Image, features: Features, backbone: Backbone, fine: FineNetwork | None, copies: int, seed: int
) -> GoodTile:
    random = np.random.default_rng(seed)
    cells = features.cells().astype(np.float16)
    flawed, sound = [cells[0, :0]], [_some(cells.reshape(-1, cells.shape[2]), 25 * copies, random)]
    for _ in range(copies):
        spoiled, mask = with_flaws(flipped(image, random), random)
        grid = backbone(spoiled).cells()
        on, near, deep = (
            change(mask, np.ones((side, side), np.uint8))[::CELL_PX, ::CELL_PX]
            for change, side in ((cv2.dilate, CELL_PX + 1), (cv2.dilate, 3 * CELL_PX + 1), (cv2.erode, 25))
        )
        count, parts = cv2.connectedComponents((on > 0.5).astype(np.uint8))
        flawed += [_some(grid[(parts == part) & (deep < 0.5)], 12, random) for part in range(1, count)]
        around = cv2.dilate(near, np.ones((5, 5), np.uint8))  # where a flaw ends has to be learned too
        sound += [_some(grid[(near < 0.05) & where], 12, random) for where in (around > 0.05, around <= 0.05)]
    patches = (fine(image) if fine else features.patches()).astype(np.float16)
    return GoodTile(
        features.statistics,
        cells,
        patches.reshape(-1, patches.shape[2]),
        np.vstack(flawed, dtype=np.float16),
        np.vstack(sound, dtype=np.float16),
    )


def _some(rows: Floats, most: int, random: np.random.Generator) -> Floats:
    return rows[random.permutation(len(rows))[:most]]


def fit_surface(
    tiles: Sequence[GoodTile], groups: Ints, tiles_a_picture: float, budget: Budget
) -> tuple[dict[str, np.ndarray], Floats]:
    """The surface's arrays, and each tile's score. Tiles of one group never vouch for each other."""
    random = np.random.default_rng(0)
    fitted = [fit(tiles, groups, random, budget) for fit in (_fit_whole, _fit_patches, _fit_flaws)]
    arrays = {name: value for part, _ in fitted for name, value in part.items()}
    views = np.column_stack([scores for _, scores in fitted])
    arrays["usual"], arrays["spread"] = np.median(views, axis=0), views.std(axis=0) + 1e-4
    scores = (views - arrays["usual"]) / arrays["spread"] @ WEIGHTS
    arrays["limit"] = np.quantile(scores, GOOD_PASSED ** (1 / tiles_a_picture))
    return arrays, scores


def _fit_whole(
    tiles: Sequence[GoodTile], groups: Ints, random: np.random.Generator, budget: Budget
) -> tuple[dict[str, np.ndarray], Floats]:
    statistics = np.stack([tile.statistics for tile in tiles])

    def fit(rows: Floats) -> Gaussian:
        scale = rows.std(axis=0) + 1e-3
        standard = Gaussian.fit(rows / scale)
        return Gaussian(standard.mean * scale, standard.whitening / scale[:, None])

    distances = np.zeros(len(tiles))
    for fold in np.unique(groups % WHOLE_FOLDS):
        apart = groups % WHOLE_FOLDS == fold
        distances[apart] = fit(statistics[~apart]).distance(statistics[apart])
    whole = fit(statistics)
    return {"whole_mean": whole.mean, "whole_whitening": whole.whitening}, np.log(distances + 1e-6)


def _fit_patches(
    tiles: Sequence[GoodTile], groups: Ints, random: np.random.Generator, budget: Budget
) -> tuple[dict[str, np.ndarray], Floats]:
    chosen = [_some(tile.patches, BANK_PATCHES // len(tiles) + 1, random) for tile in tiles]
    owners = np.repeat(groups, [len(patches) for patches in chosen])
    bank = np.vstack(chosen, dtype=np.float32)
    mean = bank.mean(axis=0)
    variances, axes = np.linalg.eigh((bank - mean).T @ (bank - mean) / len(bank))
    axes = axes[:, -PATCH_AXES:] / (variances[-PATCH_AXES:].clip(min=0) + 1e-3 * variances.mean() + 1e-9) ** 0.25
    bank = (bank - mean) @ axes
    halves, scores = half_squares(bank), []
    for tile, group in zip(tiles, groups, strict=True):
        budget.report("training")
        scores.append(worst(nearest((tile.patches - mean) @ axes, bank, np.where(owners == group, np.inf, halves))))
    return {"bank": bank.astype(np.float16), "patch_mean": mean, "patch_axes": axes}, np.array(scores)


def _fit_flaws(
    tiles: Sequence[GoodTile], groups: Ints, random: np.random.Generator, budget: Budget
) -> tuple[dict[str, np.ndarray], Floats]:
    heads, scores = [], np.zeros(len(tiles))
    for number in range(HEADS):
        apart = groups % HEADS == number
        heads.append(_fit_head([tile for tile, out in zip(tiles, apart, strict=True) if not out], random, budget))
        for index in np.flatnonzero(apart).tolist():
            scores[index] = worst(flaw_logits(tiles[index].cells, *heads[-1]))
        offset = np.median(scores[apart])
        scores[apart] -= offset
        heads[-1][2][-1] -= offset
    hidden, hidden_bias, output = (np.concatenate(parts, axis=-1) for parts in zip(*heads, strict=True))
    return {"hidden": hidden, "hidden_bias": hidden_bias, "output": output / HEADS}, scores


def _fit_head(tiles: list[GoodTile], random: np.random.Generator, budget: Budget) -> tuple[Floats, Floats, Floats]:
    """The arguments of ``flaw_logits``. The last hidden unit is always one, and carries the output's bias."""
    flawed, sound = np.vstack([tile.flawed_cells for tile in tiles]), np.vstack([tile.sound_cells for tile in tiles])
    sample = _some(sound, 10_000, random).astype(np.float32)
    mean, scale = sample.mean(axis=0), sample.std(axis=0) + 1e-2
    network = MLPClassifier((HIDDEN_UNITS,), alpha=0.025, batch_size=BATCH, learning_rate_init=2e-3, random_state=0)
    count = BATCH * int(np.clip(2 * (len(flawed) + len(sound)) // BATCH, *STEPS_A_ROUND))
    for round_number in range(1, ROUNDS + 1):
        budget.report("training")
        rows = np.vstack(
            [each[random.integers(len(each), size=count * n // 4)] for each, n in ((flawed, 1), (sound, 3))]
        )
        network.partial_fit((rows - mean) / scale, np.arange(count) < count // 4, classes=[False, True])
        weights, output = network.coefs_
        head = (
            np.column_stack([weights / scale[:, None], np.zeros_like(mean)]),
            np.append(network.intercepts_[0] - mean / scale @ weights, np.float32(1)),
            np.append(output, network.intercepts_[1]),
        )
        if round_number == ROUNDS or budget.left_s < 10:
            break
        flat = [tile.cells.reshape(-1, len(mean)) for tile in tiles]
        sound = np.vstack([sound, *(cells[np.argsort(flaw_logits(cells, *head))[-15:]] for cells in flat)])
    return head
