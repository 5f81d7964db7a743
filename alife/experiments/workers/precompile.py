"""Compile kernels in a separate process, ahead of a world that will need them.

    python -m alife.experiments.workers.precompile SHARE N_SHARES < a list of scenarios, as JSON

The world compiles the calls of its step from the first, and this process from the last, so they
meet in the middle. They share only the cache, whose locks keep them from doing the same work.
"""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np

from alife.experiments.workers.pipes import take_stdin
from alife.logs.recorder import Recorder
from alife.scenario.loading import load_scenario
from alife.world import start
from alife.world.simulation import Simulation


def tasks(sample_scenarios: list[dict[str, Any]]) -> Iterator[Callable[[], object]]:
    """Yield a function to compile each kernel that a step of these scenarios calls, last first."""
    for world in map(_empty_world, sample_scenarios):
        Recorder(world)  # which adds its calls to the schedule
        yield from (call.compile for call in reversed(world.schedule.calls))


def _empty_world(keys: dict[str, Any]) -> Simulation:
    scenario = load_scenario(keys | {"world": {"width": 9, "height": 9}})
    return start.begin(scenario, 0, np.zeros((9, 9), np.bool_))


def _exit_when_closed(pipe: BinaryIO) -> None:
    """End this child process when the pipe from its parent closes, even if the parent is killed."""
    os.read(pipe.fileno(), 1)  # unbuffered, or Python could not close the pipe after an error
    os._exit(0)


def main() -> None:
    share, n_shares = map(int, sys.argv[1:])
    from_parent = take_stdin()
    sample_scenarios = json.loads(from_parent.readline())
    threading.Thread(target=_exit_when_closed, args=[from_parent], daemon=True).start()
    for task in list(tasks(sample_scenarios))[share::n_shares]:
        task()
    os._exit(0)


if __name__ == "__main__":
    main()
