"""Which known class a picture is of, whether it is like that class at all, and whether it is blurred."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from vision.arrays import Floats, Ints
from vision.inspection.features import CLASS_STATISTICS
from vision.inspection.gaussians import Gaussian

CLEAN, RELIT, SOFT, NOISY, BLURRED = range(5)  # how an exemplar was made from its picture
# A class has a cloud for each: one cloud round all its copies would also take in other defects that lie between them.
LOOKS = ((CLEAN, RELIT), (SOFT,), (NOISY,))
BYTE_STEPS = 16  # to a standard deviation


@dataclass(frozen=True)
class Exemplars:
    """The statistics that were learned from. A model keeps them, so that classes can be added without its pictures."""

    statistics: Floats
    class_ids: Ints
    pictures: Ints  # copies of one picture share a number, and are never split between learning and checking
    kinds: Ints

    def __getitem__(self, chosen: np.ndarray) -> "Exemplars":
        return Exemplars(self.statistics[chosen], self.class_ids[chosen], self.pictures[chosen], self.kinds[chosen])

    def arrays(self) -> dict[str, np.ndarray]:
        centre, scale = self.statistics.mean(axis=0), self.statistics.std(axis=0) + 1e-3
        steps = ((self.statistics - centre) / scale * BYTE_STEPS).round().clip(-127, 127).astype(np.int8)
        numbers = np.stack([self.class_ids, self.pictures, self.kinds]).astype(np.int32)
        return {"centre": centre, "scale": scale, "exemplars": steps, "numbers": numbers}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Exemplars":
        statistics = arrays["exemplars"].astype(np.float32) / BYTE_STEPS * arrays["scale"] + arrays["centre"]
        return cls(statistics, *arrays["numbers"])


class Likeness:
    """How far points are from one class: in the shape of its cloud, and in angle from its nearest exemplar.

    The first misses a new class that lies inside a wide cloud, and the second one that is only more extreme.
    """

    def __init__(self, points: Floats) -> None:
        self._cloud = Gaussian.fit(points)
        self._directions = _unit(points)

    def distance(self, points: Floats) -> Floats:
        angles = np.arccos((_unit(points) @ self._directions.T).max(axis=-1).clip(-1, 1))
        distances: Floats = self._cloud.distance(points) * angles
        return distances


def _unit(points: Floats) -> Floats:
    directions: Floats = points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-9)
    return directions


@dataclass(frozen=True)
class Opinion:
    probabilities: Floats
    novelty: float  # toward the likeliest class; 1 is the limit
    blurred: bool


class Classifier:
    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self._arrays = arrays
        exemplars = Exemplars.from_arrays(arrays)
        points, looks = self._standard(exemplars.statistics), [np.isin(exemplars.kinds, look) for look in LOOKS]
        self._likeness = [
            [Likeness(points[look & (exemplars.class_ids == each)]) for look in looks]
            for each in range(len(arrays["limits"]))
        ]

    def _standard(self, statistics: Floats) -> Floats:
        points: Floats = (statistics[..., :CLASS_STATISTICS] - self._arrays["centre"]) / self._arrays["scale"]
        return points

    def __call__(self, statistics: Floats, log_odds: Floats | float = 0.0) -> Opinion:
        """``log_odds`` is other evidence for each class."""
        point, arrays = self._standard(statistics), self._arrays
        probabilities = softmax(point @ arrays["weights"] + arrays["bias"] + log_odds)
        best = int(probabilities.argmax())
        novelty = float(min([look.distance(point) for look in self._likeness[best]] / arrays["limits"][best]))
        return Opinion(probabilities, novelty, bool(point @ arrays["blur_weights"] + arrays["blur_bias"] > 0))
