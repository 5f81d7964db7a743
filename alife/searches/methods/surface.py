"""Fit a smooth surface to noisy means, and draw other surfaces that would fit them as well.

The surface is a Gaussian process with a Matern 5/2 kernel and a length for each axis. Those of the
libraries either need PyTorch, or cannot learn a noise that shrinks with each setting's runs.
"""

import numpy as np
import scipy

from alife.terms import Array

N_WAVES = 192  # that are added up to make one random surface
LEAST_NOISE = 1e-6  # as a share of the variance of the means
MOST_STEPS = 12  # of each fit, which starts from the last one


def _kernel(a: Array, b: Array) -> tuple[Array, Array]:
    """Return the correlation of each pair of scaled places, and its fall by squared distance."""
    r = scipy.spatial.distance.cdist(a, b) * np.sqrt(5)
    decay = np.exp(-r)
    linear = (1 + r) * decay
    return linear + r * r * decay / 3, linear * (5 / 3)


def _inverse(matrix: Array) -> tuple[Array, float]:
    """Return the inverse of a covariance matrix, and half the logarithm of its determinant."""
    factor = scipy.linalg.cholesky(matrix, lower=True, check_finite=False)
    half = np.tril(scipy.linalg.lapack.dpotri(factor, lower=True)[0])
    return half + np.tril(half, -1).T, np.log(np.diag(factor)).sum()


def _usual_shape(n_axes: int) -> Array:
    return np.log([*[0.45 * np.sqrt(n_axes)] * n_axes, 1, 0.2])


def _misfit(shape: Array, places: Array, y: Array, noises: Array) -> tuple[float, Array]:
    """Return minus the log posterior of a shape, and its gradient."""
    scaled, (height, noise) = places / np.exp(shape[:-2]), np.exp(shape[-2:])
    correlation, fall = _kernel(scaled, scaled)
    inverse, half_log_det = _inverse(height * correlation + 1 + np.diag(noise * noises))
    weights = inverse @ y
    pull = inverse - np.outer(weights, weights)
    pairs = pull * fall * height
    by_length = pairs.sum(0) @ scaled**2 - np.sum(scaled * (pairs @ scaled), axis=0)
    by_rest = height * np.sum(pull * correlation) / 2, noise * np.diag(pull) @ noises / 2
    widths = np.array([*[1.0] * places.shape[1], 1.2, 3.0])
    off = (shape - _usual_shape(places.shape[1])) / widths
    return (y @ weights + off @ off) / 2 + half_log_det, np.r_[by_length, by_rest] + off / widths


class Surface:
    """A surface estimates the mean at any place, from the means of `counts` runs at `places`.

    Its *shape* holds the logarithms of each axis's length, its variance and the variance of a run.
    """

    def __init__(self, places: Array, means: Array, counts: Array, last: "Surface | None") -> None:
        self.places, self.centre, self.scale = places, means.mean(), means.std() or 1.0
        self.y = (means - self.centre) / self.scale
        self.shape: Array = last.shape if last else _usual_shape(places.shape[1])
        self._solve(1 / counts)
        noises = self._unevenness(counts) / counts
        bounds = np.log([*[(0.03, 50)] * places.shape[1], (0.01, 100), (LEAST_NOISE, 1e4)])
        self.shape = scipy.optimize.minimize(
            _misfit,
            self.shape,
            (places, self.y, noises),
            "L-BFGS-B",
            jac=True,
            bounds=bounds,
            options={"maxfun": MOST_STEPS, "ftol": 1e-3},
        ).x
        self._solve(noises)

    def _solve(self, noises: Array) -> None:
        self.lengths, self.height = np.exp(self.shape[:-2]), np.exp(self.shape[-2])
        self.scaled, self.noises = self.places / self.lengths, np.exp(self.shape[-1]) * noises
        # The added 1 stands for the unknown level of the whole surface.
        covariance = self.height * _kernel(self.scaled, self.scaled)[0] + 1
        self.inverse = _inverse(covariance + np.diag(self.noises))[0]
        self.weights = self.inverse @ self.y

    def _unevenness(self, counts: Array) -> Array:
        """Return each place's relative noise, judged from places with a similar fitted mean."""
        precision = np.diag(self.inverse)
        surprise = self.weights**2 / precision
        ranks = scipy.stats.rankdata(self.y - self.weights / precision) / len(counts)
        near = np.exp(-(((ranks[:, None] - ranks) / 0.2) ** 2) / 2)
        relative = surprise / surprise.mean() if surprise.any() else surprise
        return (near @ relative + 6) / (near.sum(1) + 6)  # six imagined places of average noise

    def covariance(self, places: Array) -> Array:
        """Return the prior covariance of each of `places` with each place that was run."""
        return self.height * _kernel(places / self.lengths, self.scaled)[0] + 1

    def mean(self, places: Array) -> Array:
        """Return the estimated mean at each place."""
        return self.centre + self.scale * (self.covariance(places) @ self.weights)

    def variance(self, places: Array) -> Array:
        """Return the squared standard error of the estimate at each place."""
        k = self.covariance(places)
        return self.scale**2 * np.maximum(self.height + 1 - np.sum(k @ self.inverse * k, axis=1), 0)


class Draws:
    """Draws are `n` random surfaces that fit the runs. The first is the estimate itself.

    Each is a sum of random waves, bent to pass near the means (Matheron's rule).
    """

    def __init__(self, surface: Surface, n: int, rng: np.random.Generator) -> None:
        self.surface = s = surface
        # The kernel's spectrum is Student's t. Drawing from a wider one, with weights, keeps the
        # rare short waves that make up the doubt between close places.
        n_axes = len(s.lengths)
        squares = rng.chisquare(1.5, N_WAVES) + 1e-6
        shares = squares**1.75
        self.waves = rng.normal(size=(N_WAVES, n_axes)) * np.sqrt(5 / squares)[:, None] / s.lengths
        self.phases = rng.uniform(0, 2 * np.pi, N_WAVES)
        self.sizes = rng.normal(size=(n, N_WAVES)) * np.sqrt(2 * s.height * shares / shares.sum())
        self.levels = rng.normal(size=(n, 1))
        noise = rng.normal(size=(n, len(s.y))) * np.sqrt(s.noises)
        self.sizes[0] = self.levels[0] = noise[0] = 0
        self.weights = (s.y - self._unbent(s.places) - noise) @ s.inverse

    def _unbent(self, places: Array) -> Array:
        return self.levels + self.sizes @ np.cos(places @ self.waves.T + self.phases).T

    def everywhere(self, places: Array) -> Array:
        """Return float[draw, place], the height of every draw at every place."""
        s = self.surface
        return s.centre + s.scale * (self._unbent(places) + self.weights @ s.covariance(places).T)

    def each(self, places: Array) -> tuple[Array, Array]:
        """Return the height and gradient of each draw at its own row of `places`."""
        s, angles = self.surface, places @ self.waves.T + self.phases
        correlation, fall = _kernel(places / s.lengths, s.scaled)
        heights = self.levels[:, 0] + np.sum(self.sizes * np.cos(angles), axis=1)
        heights += np.sum(self.weights * (s.height * correlation + 1), axis=1)
        pull = self.weights * fall * s.height
        slopes = (pull @ s.places - pull.sum(1)[:, None] * places) / s.lengths**2
        slopes -= (self.sizes * np.sin(angles)) @ self.waves
        return s.centre + s.scale * heights, s.scale * slopes
