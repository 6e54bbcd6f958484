"""Distances in feature space."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from vision.arrays import Floats, Ints

SHRINKAGE = 0.05
QUERIES_AT_ONCE = 256


@dataclass(frozen=True)
class Gaussian:
    mean: Floats
    whitening: Floats

    @classmethod
    def fit(cls, points: Floats) -> "Gaussian":
        """The covariance is drawn toward a sphere, so that fewer points than dimensions will do."""
        mean, identity = points.mean(axis=0), np.eye(points.shape[1], dtype=np.float32)
        covariance = (points - mean).T @ (points - mean) / len(points)
        covariance += (SHRINKAGE * covariance.diagonal().mean() + 1e-6) * identity
        return cls(mean, solve_triangular(np.linalg.cholesky(covariance), identity, lower=True).T.astype(np.float32))

    def distance(self, points: Floats) -> Floats:
        distances: Floats = np.linalg.norm((points - self.mean) @ self.whitening, axis=-1)
        return distances


def nearest(queries: Floats, bank: Floats, half_squares: Floats) -> Floats:
    """Each query's distance from the nearest point of the bank. A half square of infinity leaves that point out."""
    found: list[Ints] = []
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        closeness = queries[start : start + QUERIES_AT_ONCE] @ bank.T
        closeness -= half_squares
        found.append(closeness.argmax(axis=1))
    distances: Floats = np.linalg.norm(queries - bank[np.concatenate(found)], axis=1)
    return distances


def half_squares(points: Floats) -> Floats:
    halves: Floats = np.einsum("ij,ij->i", points, points) / 2
    return halves
