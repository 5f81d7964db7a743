"""Run scenarios from Python: into a folder with `run`, or only for a measure with `evaluate`."""

import os
from collections.abc import Iterable, Sequence
from itertools import groupby
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from alife.errors import AlifeError, InputError
from alife.experiments.batch import Steering, Summary, run_batch
from alife.experiments.planning.setups import Setup, set_up
from alife.experiments.planning.sources import Overrides, choose_setups, read_sources
from alife.experiments.workers.pools import InProcess
from alife.scenario.design.search import Search, search_of
from alife.scenario.design.sweep import MAX_RUNS, variants
from alife.scenario.keys.scenario import MAX_SEED
from alife.scenario.loading import Source, load_scenario
from alife.store.files import as_path
from alife.store.trust import trusting

if TYPE_CHECKING:
    import pandas as pd


def plan_batch(
    sources: Sequence[Source],
    overrides: Overrides,
    runs_here: bool,
    out: Path | None = None,
    names: Sequence[str] = (),
) -> tuple[list[Setup], Path, Steering | None]:
    """Return a batch's first setups, its folder, and what steers it if it chooses its own runs.

    With `names`, only those variants are chosen to run.
    """
    scenarios, offered, folder = read_sources(sources, overrides, out)
    if not (asking := [(each, asked) for each in scenarios if (asked := search_of(each))]):
        return choose_setups(scenarios, offered, folder, overrides, runs_here, names), folder, None
    (scenario, asked), *_ = asking
    if len(scenarios) > 1 or names:
        raise InputError(
            f"{scenario.name} chooses its own runs. Run it alone, and with no --variant."
        )
    steering: Steering
    if isinstance(asked, Search):
        from alife.searches.search import Searcher  # pandas and Optuna are slow to import

        steering = Searcher(scenario, asked, folder, runs_here)
    else:
        from alife.searches.precision import Replicator

        steering = Replicator(scenario, asked, folder, runs_here)
    return steering.setups, folder, steering


def run(
    *scenarios: Source,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    trust: bool = False,
) -> Path:
    """Run one or more scenarios into a folder of logs, and return the folder's path.

    This does what the command `alife run` does, but draws no figures. Pass the path to `alife.load`
    to read the results. The same call again goes on from where it stopped.

    - Each of `scenarios` is a name, a path, a dict or a Scenario. The default is `earth`. You may
      instead give one run folder, whose runs are then finished, and repaired if they are damaged.
    - `out` is the folder to write, by default `runs/NAME`.
    - `workers` is the number of processes. By default there is one for each core, or as many as fit
      in memory.
    - `scheduler` is the address of a Dask scheduler, whose workers then make the runs.
    - `progress` says whether to show progress, on stderr.
    - `trust` allows code that a folder or checkpoint holds to run, though you have not run it
      before.

    If a run fails, the others are finished and then an AlifeError is raised. The same happens if a
    damaged run gives other numbers when it is made again. A search raises no error for the runs
    that fail, but notes them in its answer.
    """
    given = None if out is None else as_path(out)
    with trusting(trust):
        setups, folder, steering = plan_batch(scenarios or ["earth"], {}, scheduler is None, given)
    summary = run_batch(setups, folder, workers, scheduler, progress, steering=steering)
    if not (steering and steering.is_search):  # which records its failures, and goes on
        _check_none_failed(summary, f" in {folder}")
    return folder


def evaluate(
    scenario: Source,
    measure: Any,
    seeds: Iterable[int] | None = None,
    *,
    band: Any = None,
    region: Any = None,
    level: Any = None,
    learner: Any = None,
    steps: Any = None,
    workers: int = 1,
    trust: bool = False,
) -> "pd.DataFrame":
    """Run a scenario, and return a DataFrame with one measure of each run. No folder is kept.

    - `scenario` is a name, a path, a dict or a Scenario. Each variant of its sweep is run.
    - `measure` is what to measure, and `band`, `region`, `level`, `learner` and `steps` choose the
      part of each run to measure. They are as in `Results.measure`.
    - `seeds` lists the seeds to run. By default they are those of the scenario's replicates.
    - `workers` is the number of processes. With 1 the runs are made in your own process, which is
      quickest for a few small worlds.
    - `trust` is as in `alife.load_scenario`.

    The result has a row for each run, with its `seed` and the measure's `value`. A run that fails
    raises an AlifeError.
    """
    import pandas as pd

    from alife.searches import measuring

    loaded = load_scenario(scenario, trust=trust)
    if search_of(loaded):
        raise InputError("this scenario chooses its own runs, which needs a folder. Use alife.run.")
    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    measure, tables = measuring.resolved(measure), []
    lives = {"log.lives": measuring.needs_lives(measure, filters)}
    for block in [{}] if seeds is None else _blocks_of(seeds):
        setups = set_up(variants(load_scenario(loaded, block | lives)), runs_here=True)
        with TemporaryDirectory(prefix="alife-") as folder:
            pool = InProcess() if workers == 1 else None
            _check_none_failed(run_batch(setups, Path(folder), workers, None, False, pool=pool), "")
            runs = [each.name for setup in setups for each in setup.runs()]
            tables.append(measuring.measured(Path(folder), runs, measure, filters).table())
    return pd.concat(tables, ignore_index=True).drop(columns=["run", "replicate"])


def _blocks_of(seeds: Iterable[int]) -> list[dict[str, Any]]:
    """Return the `seed` and `replicates` of each stretch of these seeds that counts up by one."""
    is_list = isinstance(seeds, Iterable) and not isinstance(seeds, str)
    listed = [seed for _, seed in zip(range(MAX_RUNS + 1), seeds, strict=False)] if is_list else []
    are_whole = all(isinstance(seed, Integral) and 0 <= int(seed) <= MAX_SEED for seed in listed)
    if not (are_whole and 0 < len(listed) == len({*listed}) <= MAX_RUNS):
        raise InputError(f"give up to {MAX_RUNS:,} different whole seeds, like seeds=range(8).")
    blocks = (
        [*each] for _, each in groupby(enumerate(listed), lambda pair: int(pair[1]) - pair[0])
    )
    return [{"seed": int(block[0][1]), "replicates": len(block)} for block in blocks]


def _check_none_failed(summary: Summary, where: str) -> None:
    for name, failure in summary.failures.items():
        n_failed = len(summary.failures)
        raise AlifeError(f"{n_failed} of the runs{where} failed. {name}: {failure.error}")
