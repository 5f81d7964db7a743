"""Add replicates to a batch until every variant's interval is narrow enough."""

import warnings
from math import ceil, inf, isnan
from pathlib import Path

from alife.experiments.batch import Batch
from alife.experiments.planning.setups import Setup, set_up
from alife.results.reading.names import counted
from alife.scenario.design.search import Precision
from alife.scenario.design.sweep import Variant, variants
from alife.scenario.keys.scenario import Scenario
from alife.searches import measuring, storing
from alife.store.growth import stored_manifest
from alife.store.layout import FolderLayout

CONFIDENCE = 0.95
LEAST_GROWTH, MOST_GROWTH = 1.2, 3  # of the replicates, from one look to the next


class Replicator:
    """A replicator adds replicates to a batch until a measure's intervals are narrow enough."""

    is_search = False

    def __init__(self, scenario: Scenario, wanted: Precision, root: Path, runs_here: bool) -> None:
        self._scenario, self._wanted, self._runs_here = scenario, wanted, runs_here
        self._layout, self._measure = FolderLayout(root), measuring.resolved(wanted.measure)
        self._variants, starts = variants(scenario), scenario.start.from_
        self._most = min(wanted.most, len(starts)) if isinstance(starts, tuple) else wanted.most
        stored = stored_manifest(self._layout) or {"variants": []}
        self._n = max([scenario.replicates, *(len(each["runs"]) for each in stored["variants"])])
        self.setups = self._setups()
        measuring.check_measures(self.setups, [(self._measure, wanted.filters)])
        self.about = f"Replicates are then added as they are needed, up to {self._most:,}."

    def _setups(self) -> list[Setup]:
        resized = [
            Variant(name, values, scenario.model_copy(update={"replicates": self._n}))
            for name, values, scenario in self._variants
        ]
        return set_up(resized, self._runs_here)

    def finish(self, batch: Batch) -> list[str]:
        """Run replicates until they are enough, and return a sentence on the intervals' width."""
        storing.write(batch.lock, self._layout.question, storing.files_of(self._scenario))
        setups, wanted = self.setups, self._wanted
        width = f"{100 * wanted.within:g}%" if wanted.is_relative else f"{wanted.within:g}"
        while True:
            batch.finish(setups)
            if batch.failures:
                return []
            runs = [run.name for setup in setups for run in setup.runs()]
            found = measuring.measured(self._layout.root, runs, self._measure, wanted.filters)
            estimates = [found.estimate(entry, CONFIDENCE) for entry in found.totals.entries]
            excess = max(self._excess(e["mean"], e["mean_low"], e["mean_high"]) for e in estimates)
            told = f"With {counted(self._n, 'replicate')}, the interval of {found.words} is"
            if excess <= 1:
                where = " in every variant" if len(setups) > 1 else ""
                return [f"{told} within {width} of the mean{where}."]
            if self._n >= self._most:
                is_capped = self._most < wanted.most
                fix = "Run more of the trunk" if is_capped else "Raise `replicates.most`"
                warnings.warn(f"{told} still not within {width} of the mean. {fix}.", stacklevel=1)
                return []
            growth = min(max(excess**2, LEAST_GROWTH), MOST_GROWTH)
            self._n = min(ceil(self._n * growth), self._most)
            setups = self._setups()

    def _excess(self, mean: float, low: float, high: float) -> float:
        """Return the width of a mean's interval, as a multiple of the width that was asked for."""
        reach = max(mean - low, high - mean)
        allowed = self._wanted.within * (abs(mean) if self._wanted.is_relative else 1)
        return 0 if reach == 0 else inf if isnan(reach) or not allowed else reach / allowed
