"""Run a search as a batch: turn each round of probes into variants, run them, and measure them.

A variant is named by its setting and its seeds. So a search that starts again finds its earlier
rounds finished, reads their values, and goes on exactly as it would have.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alife.errors import AlifeError, InputError
from alife.experiments.batch import Batch
from alife.experiments.planning.setups import Setup, set_up
from alife.results.answer import StoredAnswer
from alife.scenario.design.search import Search
from alife.scenario.design.sweep import MAX_RUNS, UNSWEPT, Variant, variants
from alife.scenario.keys.scenario import Scenario
from alife.searches import measuring, storing, wording
from alife.searches.methods import matching, optimising, threshold
from alife.searches.methods.protocol import FIRST_FRESH_SEED, Finding, Method, Probe
from alife.searches.spaces import Space, spaces_of
from alife.store.layout import FolderLayout
from alife.terms import Array


class Planned(NamedTuple):
    """A probe is planned as a setup for each variant of the sweep, or is found to be invalid."""

    probe: Probe
    setups: list[Setup]
    problem: str | None = None


class Searcher:
    """A searcher steers a batch whose scenario has a `search`."""

    is_search = True

    def __init__(self, scenario: Scenario, search: Search, root: Path, runs_here: bool) -> None:
        if scenario.start.needs_replay:
            from alife.world.replay import with_checkpoints  # which loads the kernels

            scenario = with_checkpoints(scenario)
        self._scenario, self._search, self._runs_here = scenario, search, runs_here
        self._layout, self._variants = FolderLayout(root), variants(scenario)
        measure = measuring.resolved(search.measure)
        self._spaces = spaces_of(search, self._variants[0].scenario, measure)
        filters = [search.filters, *(each.filters for each in search.targets)]
        self._needs_lives = any(measuring.needs_lives(measure, each) for each in filters)
        self._files = storing.files_of(scenario)
        storing.check_same_question(self._layout, self._files)
        self._trail: list[dict[str, Any]] = []
        self._fresh: list[tuple[Probe, Array]] = []
        self._words = "the error" if search.targets else ""
        self._method = self._begin()
        self._round = [*map(self._planned, next(self._method))]
        self.setups = [setup for each in self._round for setup in each.setups]
        if not self.setups:
            raise InputError(
                f"none of the search's first settings is valid: {self._round[0].problem}"
            )
        self.about = f"They are the first round of a search of at most {search.runs:,} runs."

    def _begin(self) -> Method:
        """Start the method of this kind of search, or refuse a budget that is too small for it."""
        search, spaces, seed = self._search, self._spaces, self._scenario.seed
        budget, (space, *_) = search.runs // len(self._variants), spaces.values()
        if search.learners:
            axes, own = (
                {str(k): getattr(s, part) for k, s in spaces.items()} for part in ("axes", "own")
            )
            least, method = (
                optimising.least_tuning_budget(axes),
                optimising.tune(axes, own, budget, seed),
            )
        elif search.targets:
            values = np.array([each.value for each in search.targets])
            names = [each.words for each in search.targets]
            least = matching.least_budget(space.axes)
            method = matching.match(
                space.axes, space.own, values, names, self._scales, budget, seed
            )
        elif search.kind == "threshold":
            least, method = (
                threshold.LEAST_BUDGET,
                threshold.threshold(*space.axes, search.at, budget, seed),
            )
        else:
            least = optimising.least_budget(space.axes)
            method = optimising.optimise(
                space.axes, space.own, budget, seed, search.kind == "maximise"
            )
        if budget < least:
            each = f", since it runs each of {len(self._variants)} variants" * (
                len(self._variants) > 1
            )
            raise InputError(
                f"search.runs: this search needs at least {least * len(self._variants):,}{each}."
            )
        return method

    @property
    def _scales(self) -> Array:
        """Return the unit of each target's error: 1, or with several measures the size of each."""
        names = np.array([each.measure.lower() for each in self._search.targets])
        sizes = np.abs([each.value for each in self._search.targets])
        if len({*names}) == 1:
            return np.ones(len(names))
        return np.array([sizes[names == name].mean() or 1.0 for name in names])

    def finish(self, batch: Batch) -> list[str]:
        """Run the search to its end, store its answer and its winner, and return its sentences."""
        storing.write(batch.lock, self._layout.question, self._files)
        n_used = 0
        for number in range(1, MAX_RUNS):
            setups = {setup.key: setup for each in self._round for setup in each.setups}
            n_used += sum(each.probe.n for each in self._round) * len(self._variants)
            batch.finish([*setups.values()], n_to_come=max(self._search.runs - n_used, 0))
            if number == 1 and len(batch.failures) == sum(len(s.runs()) for s in setups.values()):
                raise AlifeError(
                    f"every run of the first round failed: {[*batch.failures.values()][0].error}"
                )
            values = self._values(batch)
            self._trail += [
                self._row(number, *pair) for pair in zip(self._round, values, strict=True)
            ]
            try:
                self._round = [*map(self._planned, self._method.send(values))]
            except StopIteration as end:
                return self._conclude(batch, end.value, n_used)
        raise AssertionError("a method must keep to its budget")

    def _planned(self, probe: Probe) -> Planned:
        space = self._spaces[probe.learner]
        try:
            wanted = [self._variant(each, space, probe) for each in self._variants]
            return Planned(probe, set_up(wanted, self._runs_here))
        except InputError as error:
            return Planned(probe, [], str(error))

    def _variant(self, swept: Variant, space: Space, probe: Probe) -> Variant:
        scenario, values = (
            space.scenario_at(swept.scenario, probe.point),
            space.values_at(probe.point),
        )
        seed, start = swept.scenario.seed + probe.first_seed, scenario.start
        if isinstance(start.from_, tuple):  # the seeds take turns among the trunk's replicates
            turns = range(probe.first_seed, probe.first_seed + probe.n)
            paths = tuple(start.from_[turn % len(start.from_)] for turn in turns)
            start = start.model_copy(update={"from_": paths})
        log = scenario.log.model_copy(update={"lives": scenario.log.lives or self._needs_lives})
        update = {"seed": seed, "replicates": probe.n, "start": start, "log": log}
        setting = [f"{key}={value}" for key, value in values.items()]
        if probe.point is None or not values:
            setting = [f"{probe.learner or 'the scenario'}'s own values"]
        seeds = f"seed {seed}" if probe.n == 1 else f"seeds {seed} to {seed + probe.n - 1}"
        name = ", ".join([*[swept.name] * (swept.name != UNSWEPT), *setting, seeds])
        columns = swept.values | values | {"stage": _stage(probe)}
        return Variant(name, columns, scenario.model_copy(update=update))

    def _values(self, batch: Batch) -> list[Array]:
        """Return the values of each probe of the round, as means over the sweep's variants."""
        shape, found = (len(self._search.targets),) * bool(self._search.targets), {}
        for learner, space in self._spaces.items():
            own = (each for each in self._round if each.probe.learner == learner)
            names = (run.name for each in own for setup in each.setups for run in setup.runs())
            if runs := [name for name in dict.fromkeys(names) if name not in batch.failures]:
                found |= dict(zip(runs, self._measure(runs, space), strict=True))
        lacking = np.full(shape, np.nan)
        return [
            np.mean(
                [[found.get(run.name, lacking) for run in s.runs()] for s in each.setups], axis=0
            )
            if each.setups
            else np.full((each.probe.n, *shape), np.nan)
            for each in self._round
        ]

    def _measure(self, runs: Sequence[str], space: Space) -> Array:
        if self._search.targets:
            return measuring.of_targets(self._layout.root, runs, self._search.targets)
        found = measuring.measured(self._layout.root, runs, space.measure, space.filters)
        self._words = found.name if space.learner else found.words
        return found.runs["value"].reindex(runs).to_numpy(float)

    def _row(self, number: int, planned: Planned, values: Array) -> dict[str, Any]:
        """Return a probe's row of the answer's trail. A match has its error as the `mean`."""
        probe, _, problem = planned
        is_known = ~np.isnan(values.reshape(probe.n, -1)).any(axis=1)
        mean = values[is_known].mean(axis=0) if is_known.any() else np.nan
        if self._search.targets and is_known.any():
            self._fresh += [(probe, values[is_known])] * (_stage(probe) == "confirm")
            misses = (mean - [each.value for each in self._search.targets]) / self._scales
            mean = np.sqrt(np.mean(misses**2))
        row = {"round": number, "stage": _stage(probe), "learner": probe.learner, "runs": probe.n}
        row |= {"undefined": int((~is_known).sum()), "invalid": problem, "mean": _plain(mean)}
        return (
            row
            | {"is_own": probe.point is None}
            | self._spaces[probe.learner].values_at(probe.point)
        )

    def _conclude(self, batch: Batch, finding: Finding, n_used: int) -> list[str]:
        search = self._search
        if winner := self._winner(finding):
            storing.write(batch.lock, self._layout.best, storing.files_of(winner))
        axes = {
            axis.name: {"low": axis.low, "high": axis.high, "log": axis.log, "learner": learner}
            for learner, space in self._spaces.items()
            for axis in space.axes
        }
        fresh = [values for probe, values in self._fresh if probe.point == finding.chosen.get(None)]
        fitted = np.vstack(fresh).mean(axis=0) if fresh else np.full(len(search.targets), np.nan)
        targets = [
            {"words": each.words, "value": each.value, "found": _plain(found)}
            for each, found in zip(search.targets, fitted, strict=True)
        ]
        sentences = wording.sentences(
            search, self._words, finding, self._trail, len(self._variants)
        )
        rows = {name: [*map(_plain, each)] for name, each in finding.rows.items()}
        at = search.at if search.kind == "threshold" else None
        answer = StoredAnswer(
            *(search.kind, self._words, sentences, rows, axes, at),
            *(self._trail, targets, n_used, search.runs),
        )
        batch.lock.write(self._layout.answer, answer.as_bytes())
        return sentences

    def _winner(self, finding: Finding) -> Scenario | None:
        """Return the scenario with the chosen setting and no search, if a valid one was chosen.

        Tuned learners all get their settings. Of those that the world lacks, the best comes last
        and so takes it.
        """
        scenario = self._scenario
        if (
            not self._search.learners
            and finding.chosen.get(None) is None
            and "best" not in finding.rows
        ):
            return None
        rank = {name: finding.rows.get(f"{name}.best", [0])[0] for name in finding.chosen}
        try:
            for learner in sorted(rank, key=lambda name: np.nan_to_num(rank[name], nan=-np.inf)):
                scenario = self._spaces[learner].scenario_at(scenario, finding.chosen[learner])
        except InputError:
            return None
        log = scenario.log.model_copy(update={"lives": True})
        name = f"{scenario.name[:95]}-best"
        return scenario.model_copy(update={"name": name, "sweep": self._scenario.sweep, "log": log})


def _stage(probe: Probe) -> str:
    return "confirm" if probe.first_seed >= FIRST_FRESH_SEED else "search"


def _plain(number: Any) -> float | None:
    """Return a number as JSON can hold it."""
    return float(number) if np.isfinite(number) else None
