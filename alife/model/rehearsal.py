"""A process that compiles kernels ahead of a world that will need them, by running them on nobody.

    python -m alife.model.rehearsal SHARE N_SHARES < the `organisms` sections, as JSON

The world compiles from the first phase and the first learner on, and this from the last, so they
meet in the middle. They share only the cache, whose locks keep them from doing the same work.
"""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from alife.files.pipes import take_stdin
from alife.learners.engine.group import LearnerGroup
from alife.learners.turn import LESSON, SELF
from alife.model.beginning import start
from alife.model.simulation import Simulation
from alife.model.step import Step, schedule_of
from alife.scenario.loading import load_scenario
from alife.terms import N_DIRECTIONS


def tasks(biologies: list[dict[str, Any]]) -> Iterator[Callable[[], object]]:
    worlds = [_empty_world(biology) for biology in biologies]
    by_laws: dict[bool, Simulation] = {}
    for world in worlds:
        by_laws.setdefault(bool(world.biology.tissues), world)
    for world in by_laws.values():
        for phase in reversed(schedule_of(world)):
            step = Step(1, 0, ())
            step.observations = _nothing_seen(world.learners.features)
            yield partial(phase.run, world, step)
    for world in worlds:
        yield from (partial(_rehearse, group) for group in reversed(world.learners.groups))


def _empty_world(biology: dict[str, Any]) -> Simulation:
    scenario = load_scenario({"world": {"width": 9, "height": 9}, "organisms": biology})
    return start.begin(scenario, 0, np.zeros((9, 9), np.bool_))


def _nothing_seen(features: tuple[str, ...]) -> Any:
    return np.empty((0, N_DIRECTIONS, len(features)), np.float32)


def _rehearse(group: LearnerGroup) -> None:
    group.memory.lend(None)
    turn = group.act(_nothing_seen(group.features), np.empty(0, SELF), 0, np.empty(0), np.empty(0))
    group.learn(turn, np.empty(0, LESSON))


def _exit_when_closed(pipe: BinaryIO) -> None:
    """End this process when the pipe closes, which it does however the parent ends."""
    os.read(pipe.fileno(), 1)  # unbuffered, or Python could not close the pipe after an error
    os._exit(0)


def main() -> None:
    share, n_shares = map(int, sys.argv[1:])
    orders = take_stdin()
    biologies = json.loads(orders.readline())
    threading.Thread(target=_exit_when_closed, args=[orders], daemon=True).start()
    for task in list(tasks(biologies))[share::n_shares]:
        task()
    os._exit(0)


if __name__ == "__main__":
    main()
