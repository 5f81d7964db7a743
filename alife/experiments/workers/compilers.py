"""Compile a batch's kernels on spare cores, once a run finds that some are not cached."""

import json
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import Any

from alife.experiments.workers.pipes import launch
from alife.jit.threads import n_cores
from alife.scenario.keys.code import is_own
from alife.scenario.keys.invaders import rungs_of
from alife.scenario.keys.scenario import Scenario
from alife.scenario.memory import memory_limit

MAX_COMPILERS = 5  # beyond which the longest kernel sets the time
MAX_RUNS_SAMPLED = 100  # runs. Any learner of later ones is compiled when it is met.
COMPILER_BYTES = 2**30  # with room to spare for the batch itself


class Compilers:
    """This starts and stops the processes that compile kernels before the runs need them.

    Nothing depends on them: whatever they do not compile, a run compiles when it gets there.
    """

    def __init__(self, n_cores: int) -> None:
        self._n_cores = n_cores
        self._processes: list[Any] | None = None

    def start(self, scenarios: Iterable[Scenario]) -> None:
        """Start processes that compile the kernels of these scenarios in the background.

        As many are started as the cores and memory allow, up to a limit. Later calls do nothing.
        """
        if self._processes is not None:
            return
        self._processes, wanted = [], sample_scenarios(scenarios)
        n = min(self._n_cores - 1, memory_limit() // COMPILER_BYTES - 1, MAX_COMPILERS)
        with suppress(OSError):
            for share in range(n if wanted else 0):
                self._processes.append(_launch(share, n))
                print(json.dumps(wanted), file=self._processes[-1].stdin, flush=True)

    def close(self) -> None:
        for process in self._processes or ():
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()


@contextmanager
def compiling_ahead(scenario: Scenario) -> Iterator[None]:
    """Within this block, compile a scenario's kernels on other cores once any is found uncached.

    This is for a world that runs outside any batch.
    """
    from alife.jit.compiled import on_compile  # a batch's own process has no need of Numba

    with closing(Compilers(n_cores())) as others, on_compile(lambda _: others.start([scenario])):
        yield


def sample_scenarios(scenarios: Iterable[Scenario]) -> list[dict[str, Any]]:
    """Sum up a batch in at most two scenarios, as dicts, from which to compile its kernels.

    They use all the built-in learners of its first runs. Worlds with food need a scenario of their
    own: food adds features, and so changes the layout of a learner's memory.
    """
    by_food: dict[bool, dict[str, Any]] = {}
    has_species = False
    for scenario in islice(scenarios, MAX_RUNS_SAMPLED):
        if biology := scenario.organisms:
            has_species |= bool(scenario.species)
            rivals = by_food.setdefault(biology.food is not None, {})
            for rival in (each for each in rungs_of(scenario) if not is_own(each.name)):
                rivals.setdefault(rival.name, {"name": rival.name, "settings": rival.settings})
    return [
        {
            "organisms": {"food": food, "learners": list(rivals.values()) or "still"},
            "species": has_species,
        }
        for food, rivals in by_food.items()
    ]


def _launch(share: int, n: int) -> Any:
    silent = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    return launch(
        "alife.experiments.workers.precompile", str(share), str(n), encoding="utf-8", **silent
    )
