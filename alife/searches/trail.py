"""Record each setting that a search tries, and make the search's stored answer from the record."""

from typing import Any

import numpy as np

from alife.results.answer import StoredAnswer
from alife.scenario.design.search import Search
from alife.searches import wording
from alife.searches.measuring import scales_of
from alife.searches.methods.protocol import Finding, Point, Probe
from alife.searches.spaces import Spaces
from alife.terms import Array


class Trail:
    """A trail has a row for each setting that a search has tried, with the mean of its runs."""

    def __init__(self, search: Search, spaces: Spaces, n_variants: int) -> None:
        self._search, self._spaces, self._n_variants = search, spaces, n_variants
        self._rows: list[dict[str, Any]] = []
        self._fresh_means: dict[Point | None, Array] = {}  # of a match's measures, by setting
        self._companies: set[tuple[Any, ...]] = set()  # whose runs have been counted

    @property
    def n_runs(self) -> int:
        """Return how many runs have been made. A run that measured several learners counts once."""
        made = (row for row in self._rows if not row["invalid"] and not row["is_shared"])
        return self._n_variants * sum(row["runs"] for row in made)

    def add(self, round_number: int, probe: Probe, values: Array, problem: str | None) -> None:
        """Record the values of one setting's runs, or the problem that made the setting invalid.

        In a search that matches a target, the row's `mean` is the error of the runs' means.
        """
        is_known = np.isfinite(values.reshape(probe.n, -1)).all(axis=1)
        mean = values[is_known].mean(axis=0) if is_known.any() else np.nan
        if (targets := self._search.targets) and is_known.any():
            if probe.stage == "confirm":
                self._fresh_means[probe.point] = np.asarray(mean)
            misses = (mean - np.array([each.value for each in targets])) / scales_of(targets)
            mean = np.sqrt(np.mean(misses**2))
        row = {
            "round": round_number,
            "stage": probe.stage,
            "learner": probe.learner,
            "is_own": probe.point is None,
            "is_shared": bool(probe.company) and probe.company in self._companies,
            "runs": probe.n,
            "undefined": int((~is_known).sum()),
            "invalid": problem,
            "mean": _for_json(mean),
        }
        self._companies.add(probe.company)
        self._rows.append(row | self._spaces[probe.learner].values_at(probe.point))

    def answer(self, finding: Finding, words: str) -> StoredAnswer:
        """Return the answer that a search stores at its end. `words` says what it measured."""
        search = self._search
        unknown = np.full(len(search.targets), np.nan)
        found = self._fresh_means.get(finding.chosen.get(None), unknown)
        return StoredAnswer(
            kind=search.kind,
            words=words,
            sentences=wording.sentences(search, words, finding, self._rows, self._n_variants),
            rows={name: [*map(_for_json, each)] for name, each in finding.rows.items()},
            axes={
                axis.name: {"low": axis.low, "high": axis.high, "log": axis.log, "learner": learner}
                for learner, space in self._spaces.items()
                for axis in space.axes
            },
            at=search.at if search.kind == "threshold" else None,
            trail=self._rows,
            targets=[
                {"words": target.words, "value": target.value, "found": _for_json(mean)}
                for target, mean in zip(search.targets, found, strict=True)
            ],
            n_runs=self.n_runs,
            budget=search.runs,
        )


def _for_json(number: Any) -> float | None:
    return float(number) if np.isfinite(number) else None
