"""Run a search as a batch: turn each setting that it asks for into a variant, and measure that.

A variant is named by its setting and its seeds. So a search that starts again finds its earlier
rounds finished, reads their values, and goes on exactly as it would have.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alife.errors import AlifeError, InputError
from alife.experiments.batch import Batch
from alife.experiments.planning.setups import Setup, set_up
from alife.results.statistics.estimates import UNBOUNDED, Bounds
from alife.scenario.design.search import Search
from alife.scenario.design.sweep import UNSWEPT, Variant, variants
from alife.scenario.keys.scenario import Scenario
from alife.searches import measuring, storing
from alife.searches.methods.protocol import Estimate, Finding, Probe
from alife.searches.spaces import Space, spaces_of
from alife.searches.starting import start_method
from alife.searches.trail import Trail
from alife.store.layout import SCENARIO, FolderLayout
from alife.terms import Array


class PlannedProbe(NamedTuple):
    """A planned probe holds the runs for one setting of a search, or why it is invalid."""

    probe: Probe
    setups: list[Setup]  # one for each variant of the sweep
    problem: str | None = None

    @property
    def runs(self) -> list[str]:
        return [run.name for setup in self.setups for run in setup.runs()]


class Searcher:
    """A searcher chooses the runs of a batch whose scenario has a `search`, round by round."""

    is_search = True

    def __init__(self, scenario: Scenario, search: Search, root: Path, runs_here: bool) -> None:
        if scenario.start.needs_replay:
            from alife.world.replay import with_checkpoints  # which loads the kernels

            scenario = with_checkpoints(scenario)
        self._scenario, self._search, self._runs_here = scenario, search, runs_here
        self._layout, self._variants = FolderLayout(root), variants(scenario)
        measure = measuring.resolved(search.measure)
        self._spaces = spaces_of(search, [each.scenario for each in self._variants], measure)
        filters = [search.filters, *(each.filters for each in search.targets)]
        self._needs_lives = any(measuring.needs_lives(measure, each) for each in filters)
        self._files = storing.files_of(scenario)
        storing.check_same_question(self._layout, self._files)
        self._words = "the error"  # until a named measure gives its own
        self._bounds: dict[str | None, Bounds] = {}  # those that each learner's measure declares
        self._method = start_method(search, self._spaces, len(self._variants), scenario.seed)
        self._round = [*map(self._planned, next(self._method))]
        self.setups = [setup for each in self._round for setup in each.setups]
        if not self.setups:
            problem = self._round[0].problem
            raise InputError(f"none of the search's first settings is valid: {problem}")
        for learner, space in self._spaces.items():
            first = [p.setups for p in self._round if p.setups and p.probe.learner == learner]
            asked = [(each.measure, each.filters) for each in search.targets or [space]]
            for setups in first[:1]:
                measuring.check_measures(setups, asked)
        self.about = f"They are the first round of a search of at most {search.runs:,} runs."

    def finish(self, batch: Batch) -> list[str]:
        """Run a search to its end, store its answer and winner, and return the answer in words."""
        storing.write(batch.lock, self._layout.question, self._files)
        trail = Trail(self._search, self._spaces, len(self._variants))
        n_left, round_number = self._search.runs, 0
        while True:
            round_number += 1
            setups = {setup.key: setup for each in self._round for setup in each.setups}
            probes = [each.probe for each in self._round]
            distinct = {probe.company or n: probe.n for n, probe in enumerate(probes)}
            n_left -= sum(distinct.values()) * len(self._variants)
            batch.finish([*setups.values()], n_to_come=max(n_left, 0))
            if len(batch.failures) == batch.n_runs:
                error = next(iter(batch.failures.values())).error
                raise AlifeError(f"every run of the search's first round failed: {error}")
            values = self._values(batch)
            for (probe, _, problem), own in zip(self._round, values, strict=True):
                trail.add(round_number, probe, own, problem)
            try:
                self._round = [*map(self._planned, self._method.send(values))]
            except StopIteration as end:
                finding = self._within_bounds(end.value)
                break
        (self._layout.best / SCENARIO).unlink(missing_ok=True)  # that of a smaller budget
        if winner := self._winner(finding):
            storing.write(batch.lock, self._layout.best, storing.files_of(winner))
        answer = trail.answer(finding, self._words)
        batch.lock.write(self._layout.answer, answer.as_bytes())
        return answer.sentences

    def _planned(self, probe: Probe) -> PlannedProbe:
        try:
            wanted = [self._variant(each, probe) for each in self._variants]
            return PlannedProbe(probe, set_up(wanted, self._runs_here))
        except InputError as error:
            return PlannedProbe(probe, [], str(error))

    def _variant(self, swept: Variant, probe: Probe) -> Variant:
        scenario, values, setting = swept.scenario, dict[str, float](), []
        for learner, point in probe.company or [(probe.learner, probe.point)]:
            scenario = self._spaces[learner].scenario_at(scenario, point)
            values |= (own := self._spaces[learner].values_at(point))
            if point is None or not own:
                setting.append(f"{learner or 'the scenario'}'s own values")
            else:
                setting += [f"{key}={value}" for key, value in own.items()]
        seed, start = swept.scenario.seed + probe.first_seed, scenario.start
        if isinstance(start.from_, tuple):  # the seeds take turns among the trunk's replicates
            turns = range(probe.first_seed, probe.first_seed + probe.n)
            paths = tuple(start.from_[turn % len(start.from_)] for turn in turns)
            start = start.model_copy(update={"from_": paths})
        log = scenario.log.model_copy(update={"lives": scenario.log.lives or self._needs_lives})
        update = {"seed": seed, "replicates": probe.n, "start": start, "log": log}
        seeds = f"seed {seed}" if probe.n == 1 else f"seeds {seed} to {seed + probe.n - 1}"
        name = ", ".join([*[swept.name] * (swept.name != UNSWEPT), *setting, seeds])
        columns = swept.values | values | {"stage": probe.stage}
        return Variant(name, columns, scenario.model_copy(update=update))

    def _values(self, batch: Batch) -> list[Array]:
        """Return the measure's value on each seed, for each setting of the round just run.

        A value is a mean over the sweep's variants, and is NaN if a run failed or was invalid.
        """
        found: dict[str | None, dict[str, Array]] = {name: {} for name in self._spaces}
        for learner, space in self._spaces.items():
            own = (run for p in self._round if p.probe.learner == learner for run in p.runs)
            if runs := [run for run in dict.fromkeys(own) if run not in batch.failures]:
                found[learner] = dict(zip(runs, self._measure(runs, space), strict=True))
        shape = (len(self._search.targets),) if self._search.targets else ()
        lacking, values = np.full(shape, np.nan), []
        for each in self._round:
            known = found[each.probe.learner]
            by_run = [known.get(run, lacking) for run in each.runs] or [lacking] * each.probe.n
            values.append(np.reshape(by_run, (-1, each.probe.n, *shape)).mean(axis=0))
        return values

    def _measure(self, runs: Sequence[str], space: Space) -> Array:
        if self._search.targets:
            return measuring.of_targets(self._layout.root, runs, self._search.targets)
        found = measuring.measured(self._layout.root, runs, space.measure, space.filters)
        self._words = found.name if space.learner else found.words
        self._bounds[space.learner] = found.measure.bounds or UNBOUNDED
        return found.runs["value"].reindex(runs).to_numpy(float)

    def _within_bounds(self, finding: Finding) -> Finding:
        """Cut the interval of each best value at the bounds that its measure declares."""
        for learner, bounds in self._bounds.items():
            if (row := f"{learner}.best" if learner else "best") in finding.rows:
                finding.rows[row] = Estimate(*np.clip(finding.rows[row], *bounds).tolist())
        return finding

    def _winner(self, finding: Finding) -> Scenario | None:
        """Return the scenario with the setting that a search chose, or None if it chose none.

        After tuning it is the world in which the best learner was measured: that of all the tuned
        rivals if it is one of them, and otherwise its own.
        """
        if not (self._search.learners or finding.kept) and finding.chosen.get(None) is None:
            return None
        bests = {name: finding.rows.get(f"{name}.best", [0])[0] for name in finding.chosen}
        best = max(reversed(bests), key=lambda name: np.nan_to_num(bests[name], nan=-np.inf))
        scenario, rivals = self._scenario, [n for n, each in self._spaces.items() if each.is_rival]
        try:
            for name in rivals if best in rivals else [best]:
                point = None if name in finding.kept else finding.chosen[name]
                scenario = self._spaces[name].scenario_at(scenario, point)
        except InputError:
            return None
        log, name = scenario.log.model_copy(update={"lives": True}), f"{scenario.name[:95]}-best"
        return scenario.model_copy(update={"name": name, "sweep": self._scenario.sweep, "log": log})
