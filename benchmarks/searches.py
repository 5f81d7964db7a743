"""How good the answers of searches are, on made-up problems whose truth is known.

The methods were developed on the family PRACTICE. The figures come from HELD_OUT, so change no
method to suit it. `python benchmarks/searches.py` prints the figures of PRACTICE.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import optuna
from scipy.special import expit, logit, ndtr, ndtri
from timing import Row

from alife.searches.methods.matching import match
from alife.searches.methods.optimising import optimise, tune
from alife.searches.methods.protocol import Axis, Finding, Method
from alife.searches.methods.threshold import threshold

BUDGET = 144
N_SEARCHES = 100  # of each kind, shared equally among its problems
N_RIVALS = 40  # of the searches for an optimum are also given to Optuna, which is slower
FIRST_SEED = 1000
OWN = 0.15  # the scenario's own value of every key


def normal(sd):
    return lambda mean, rng: mean + rng.normal(0, sd, np.shape(mean))


def skewed(sd):
    return lambda mean, rng: mean + sd * (rng.gamma(2, size=np.shape(mean)) - 2) / 2**0.5


def uneven(sd):
    return lambda mean, rng: mean + rng.normal(0, sd * (0.2 + np.abs(mean)))


def heavy(sd):
    return lambda mean, rng: mean + sd * rng.standard_t(4, np.shape(mean)) / 2**0.5


def counted(n):
    return lambda mean, rng: rng.poisson(n * mean) / n


def coin(mean, rng):
    return float(rng.random() < mean)


class Problem(NamedTuple):
    """A problem's mean is a function of the offset from its answer, which each case draws anew."""

    name: str
    n_axes: int
    mean: Callable
    noise: Callable
    at: float = 0.5  # for a threshold
    unreachable: float = 0  # for a match: how far off one further target is, which no key moves


def bell(d, width):
    return np.exp(-np.sum((d / width) ** 2) / 2)


BANDS = np.linspace(-1, 1, 12)
PRACTICE = {
    "optimum": [
        Problem("hill", 2, lambda d: bell(d, 0.25), normal(0.25)),
        Problem("bowl", 3, lambda d: 1 - 2 * d @ d, skewed(0.25)),
        Problem("idle keys", 5, lambda d: bell(d, np.array([0.2, 0.3, 0.5, 3, 3])), uneven(0.2)),
        Problem("lopsided", 2, lambda d: 1 - np.sum(np.exp(4 * d) - 4 * d - 1) / 2, normal(0.1)),
        Problem("survival", 1, lambda d: 0.9 * bell(d, 0.15), coin),
    ],
    "threshold": [
        Problem("steep chance", 1, lambda d: expit(d[0] / 0.02), coin),
        Problem("gentle chance", 1, lambda d: expit(logit(0.3) - d[0] / 0.08), coin, 0.3),
        Problem("growth", 1, lambda d: 0.5 * np.exp(3 * d[0]), uneven(0.2)),
        Problem("switch", 1, lambda d: expit(d[0] / 0.03), skewed(0.15)),
    ],
    "match": [
        Problem("linear", 2, lambda d: np.array([d[0] + d[1], d[0] - d[1]]), normal(0.15)),
        Problem("curved", 2, lambda d: np.exp([2 * d[0], d[0] + d[1], -2 * d[1]]), uneven(0.15)),
        Problem("product", 2, lambda d: np.array([np.exp(d[0]) * (1 + d[1])]), skewed(0.1)),
        Problem("profile", 2, lambda d: d[0] + np.exp(d[1]) * BANDS**2, normal(0.2), 0, 0.5),
    ],
}
HELD_OUT = {
    "optimum": [
        Problem("cone", 2, lambda d: 1 - 1.5 * np.linalg.norm(d), heavy(0.2)),
        Problem(
            "ridge",
            3,
            lambda d: 1 / (1 + 20 * (d[0] - d[1]) ** 2 + 3 * (d[0] + d[1]) ** 2 + 6 * d[2] ** 2),
            counted(20),
        ),
        Problem("ripples", 1, lambda d: 0.8 + 0.2 * np.cos(20 * d[0]) - 2 * d[0] ** 2, skewed(0.2)),
        Problem("product", 4, lambda d: np.prod(np.cos(2 * d) ** 2), uneven(0.25)),
        Problem("six keys", 6, lambda d: 1 - (d * d) @ 0.6 ** np.arange(-2, 4), heavy(0.15)),
    ],
    "threshold": [
        Problem("probit", 1, lambda d: ndtr(ndtri(0.7) - d[0] / 0.05), coin, 0.7),
        Problem("Gompertz", 1, lambda d: 1 - 0.5 ** np.exp(d[0] / 0.06), coin),
        Problem("hinge", 1, lambda d: np.clip(0.5 + 6 * d[0], 0, 2), counted(10)),
        Problem("shallow", 1, lambda d: 0.5 - np.arctan(2 * d[0]) / 2, heavy(0.15)),
    ],
    "match": [
        Problem("one key", 1, lambda d: np.array([expit(6 * d[0])]), counted(30)),
        Problem("chain", 3, lambda d: np.tanh(2 * np.cumsum(d)), heavy(0.15)),
        Problem(
            "idle key", 3, lambda d: np.array([2 ** (3 * d[0]), d[1] - d[0] ** 2]), skewed(0.2)
        ),
        Problem("peak", 2, lambda d: (1 + d[0]) / (1 + 4 * (BANDS - d[1]) ** 2), uneven(0.2), 0, 1),
    ],
}


def drive(method: Method, run: Callable, own: np.ndarray) -> Finding:
    """Answer a method's probes with `run(point, learner)` until it ends."""
    values = None
    while True:
        try:
            probes = method.send(values)
        except StopIteration as stop:
            return stop.value
        values = [
            np.array([run(np.array(p.point or own), p.learner) for _ in range(p.n)]) for p in probes
        ]


class Case:
    """A case is one problem with its answer drawn, and its own stream of noise."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.seed, self.rng = problem, seed, np.random.default_rng([seed, 1])
        self.answer = self.rng.uniform(0.25, 0.85, problem.n_axes)
        self.axes = [Axis(f"x{i}", 0, 1) for i in range(problem.n_axes)]
        self.own = np.full(problem.n_axes, OWN)

    def mean(self, point):
        mean = self.problem.mean(np.array(point) - self.answer)
        return np.append(mean, 0) if self.problem.unreachable else mean

    def run(self, point, learner=None):
        return self.problem.noise(self.mean(point), self.rng)

    def keys_held(self, finding: Finding) -> float:
        rows = [finding.rows[axis.name] for axis in self.axes]
        return np.mean([holds(row, truth) for row, truth in zip(rows, self.answer, strict=True)])


def cases(problems: list[Problem], n: int) -> Iterator[Case]:
    return (
        Case(problems[seed % len(problems)], seed) for seed in range(FIRST_SEED, FIRST_SEED + n)
    )


def holds(row, truth) -> bool:
    return bool(row.low - 1e-9 <= truth <= row.high + 1e-9)


def percent(values) -> str:
    return f"{100 * np.mean(values):.0f}%"


def plain_optuna(case: Case) -> list[float]:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=case.seed)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.optimize(lambda t: case.run([t.suggest_float(a.name, 0, 1) for a in case.axes]), BUDGET)
    return [study.best_params[axis.name] for axis in case.axes]


def optima(problems: list[Problem], n: int, n_rivals: int = N_RIVALS) -> Iterator[Row]:
    held, shortfalls = defaultdict(list), defaultdict(list)
    for case in cases(problems, n):
        found = drive(
            optimise(case.axes, tuple(case.own), BUDGET, case.seed, True), case.run, case.own
        )
        best = case.mean(found.chosen[None])
        held["keys"].append(case.keys_held(found))
        held["best"].append(holds(found.rows["best"], best))
        held["gain"].append(holds(found.rows["gain"], best - case.mean(case.own)))
        if case.seed < FIRST_SEED + n_rivals:
            pair = case.mean(case.answer) - np.array([best, case.mean(plain_optuna(case))])
            shortfalls[case.problem.name].append(pair)
    yield "optimum: intervals that hold", ", ".join(f"{k} {percent(v)}" for k, v in held.items())
    shortfalls["all"] = [pair for pairs in shortfalls.values() for pair in pairs]
    for name, pairs in shortfalls.items():
        ours, theirs = np.mean(pairs, axis=0)
        yield f"true shortfall, {name}", f"{ours:.3f}, against Optuna's {theirs:.3f}"


def pure_noise(problems: list[Problem], n: int) -> Iterator[Row]:
    claims = []
    for case in cases([each._replace(mean=lambda d: 0.5) for each in problems], n):
        found = drive(
            optimise(case.axes, tuple(case.own), BUDGET, case.seed, True), case.run, case.own
        )
        claims.append(found.rows["gain"].low > 0)
    yield "pure noise: searches that claim a gain", percent(claims)


def tunings(problems: list[Problem], n: int) -> Iterator[Row]:
    held = defaultdict(list)
    for a in cases(problems, n):
        both = {"a": a, "b": Case(problems[(a.seed + 1) % len(problems)], n + a.seed)}
        for name, case in both.items():
            case.axes = [axis._replace(name=f"{name}.{axis.name}") for axis in case.axes]

        def run(point, name, both=both):
            return both[name].run(point if point.ndim else both[name].own)

        axes, owns = ({k: tuple(getattr(c, of)) for k, c in both.items()} for of in ("axes", "own"))
        found = drive(tune(axes, owns, BUDGET, a.seed), run, OWN)
        first, second = (case.mean(found.chosen[name]) for name, case in both.items())
        held["keys"] += [case.keys_held(found) for case in both.values()]
        held["difference"].append(holds(found.rows["difference"], second - first))
    yield "tuning: intervals that hold", ", ".join(f"{k} {percent(v)}" for k, v in held.items())


def grid_interval(case: Case, n: int) -> tuple[float, float]:
    """Fit a logistic curve to an even grid of `n` runs, and return the delta method's interval.

    Chances get a logistic regression, and amounts a four-parameter curve with robust errors.
    """
    from scipy.optimize import least_squares, minimize

    x, at, truth = np.linspace(0, 1, n), case.problem.at, case.answer[0]
    y = np.array([case.run([each]) for each in x])
    slope = 20 * np.sign(case.mean([1]) - case.mean([0]))  # both fits start from the truth
    if case.problem.noise is coin:

        def odds(p):
            return logit(at) + p[1] * (x - p[0])

        p = minimize(lambda p: np.sum(np.logaddexp(0, odds(p)) - y * odds(p)), [truth, slope]).x
        slopes = np.c_[np.full(n, -p[1]), x - p[0]]
        weights = expit(odds(p)) * expit(-odds(p))
        variance = np.linalg.pinv(slopes.T * weights @ slopes)[0, 0]
    else:
        fit = least_squares(
            lambda p: at + p[2] * (expit(p[1] * (x - p[0]) + p[3]) - expit(p[3])) - y,
            [truth, slope, 1, 0],
            max_nfev=60,
        )
        p, variance = fit.x, np.sum((np.linalg.pinv(fit.jac)[0] * fit.fun) ** 2) * n / (n - 4)
    return p[0] - 1.96 * variance**0.5, p[0] + 1.96 * variance**0.5


def thresholds(problems: list[Problem], n: int) -> Iterator[Row]:
    held, widths = [], defaultdict(list)
    for case in cases(problems, n):
        method = threshold(case.axes[0], case.problem.at, BUDGET, case.seed)
        row = drive(method, case.run, case.own).rows["x0"]
        low, high = grid_interval(case, 2 * BUDGET)
        held.append(holds(row, case.answer[0]))
        ours = np.nan_to_num(row.high - row.low, nan=1)
        widths[case.problem.name].append((ours, high - low, low <= case.answer[0] <= high))
    yield "threshold: intervals that hold", percent(held)
    for name, rows in widths.items():
        ours, grid, _ = np.median(rows, axis=0)
        yield (
            f"median width, {name}",
            f"{ours:.3f}, against {grid:.3f} for a grid of twice the runs (of which "
            f"{percent(np.array(rows)[:, 2])} hold), so a grid needs {2 * (grid / ours) ** 2:.1f} "
            "times the runs",
        )


def matches(problems: list[Problem], n: int) -> Iterator[Row]:
    held, alarms = defaultdict(list), defaultdict(list)
    for case in cases(problems, n):
        targets = case.mean(case.answer)
        targets[-1] += case.problem.unreachable
        names, scales = [f"t{i}" for i in range(len(targets))], np.ones(len(targets))
        method = match(case.axes, tuple(case.own), targets, names, scales, BUDGET, case.seed)
        found = drive(method, case.run, case.own)
        error = np.sqrt(np.mean((case.mean(found.chosen[None]) - targets) ** 2))
        held["keys"].append(case.keys_held(found))
        held["error"].append(holds(found.rows["error"], error))
        kind = "out of reach" if case.problem.unreachable else "in reach"
        alarms[kind].append(any("No setting" in note for note in found.notes))
    yield "match: intervals that hold", ", ".join(f"{k} {percent(v)}" for k, v in held.items())
    yield "match: says none matches", ", ".join(f"{k} {percent(v)}" for k, v in alarms.items())


def measure(family: dict[str, list[Problem]] = HELD_OUT, n: int = N_SEARCHES) -> Iterator[Row]:
    yield from optima(family["optimum"], n)
    yield from pure_noise(family["optimum"], n)
    yield from tunings(family["optimum"], n)
    yield from thresholds(family["threshold"], n)
    yield from matches(family["match"], n)


if __name__ == "__main__":
    for row in measure(PRACTICE):
        print(*row, sep=": ", flush=True)
