"""Every way in that users have, on a small and a large input, each against a yardstick.

python benchmarks/ways_in.py [small] [large]

A way of stepping is timed against `World.run` of the same world with nothing added. A way of
reading a folder is timed against the `alife.run` that made the folder.
"""

import io
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from timing import Action, Row, seconds

import alife
from alife.cli.app import app

SEED, SETTLING, TURNS = 8100, 200, 3


class Size(NamedTuple):
    width: int
    height: int
    steps: int  # in one turn of stepping
    run_steps: int
    replicates: int


SIZES = {"small": Size(81, 44, 200, 400, 6), "large": Size(351, 180, 20, 400, 6)}

OWN_CODE = """
import alife, numpy as np

class Delta(alife.Learner):
    memory = {"weights": alife.State(len(alife.FEATURES))}

    def act(self, turn):
        scores = np.einsum("odf,of->od", turn.observations, turn.memory["weights"])
        return turn.best(scores), turn.speed

    def learn(self, turn, outcome):
        seen, weights = outcome.observed, turn.memory["weights"]
        error = outcome.reward - (seen * weights).sum(axis=1)
        weights += 0.1 * seen * (error / (1 + (seen**2).sum(axis=1)))[:, None]

class Levy(alife.Mechanism):
    memory = {"paid": alife.State()}

    def apply(self, now):
        due = 0.001 * now.size
        now.charge(due)
        now.memory["paid"] += due
"""


def scenario(size: Size, keys: dict[str, object], name: str = "earth") -> alife.Scenario:
    shape = {"world.width": size.width, "world.height": size.height, "seed": SEED}
    return alife.load_scenario(name, shape | keys)


def settled(size: Size, keys: dict[str, object]) -> alife.World:
    world = alife.World(scenario(size, keys))
    world.run(SETTLING)
    return world


def per_organism(world: alife.World, action: Action) -> float:
    """Worlds with different laws hold different numbers, so a turn counts for each organism."""
    before = world._simulation.population.n
    return seconds(action) / (before + world._simulation.population.n) * 2


def with_agents(world: alife.World, steps: int) -> None:
    for _ in range(steps):
        world.step()
        sum(organism.energy for organism in world.agents)


def in_environment(size: Size) -> Iterator[float]:
    """Yield the seconds of each turn, for each agent. All take the move that is suggested."""
    env = alife.parallel_env(scenario(size, {"organisms.learners": ["greedy"], "steps": 10**6}))
    infos = env.reset(seed=SEED)[1]

    def play(steps: int) -> None:
        nonlocal infos
        for _ in range(steps):
            infos = env.step({agent: infos[agent]["suggestion"] for agent in env.agents})[4]

    play(SETTLING)
    while True:
        yield seconds(partial(play, size.steps)) / len(env.agents)


def stepping(size: Size) -> Iterator[tuple[str, float, float]]:
    """Yield each way's name, its ratio to the yardstick, and its µs for an organism-step."""
    drizzle = {"at": 0, "every": 1, "kill": {"share": 0.002}}
    added = {
        "a user's learner": {"organisms.learners": "own.py:Delta"},
        "a user's mechanism": {"mechanisms": ["own.py:Levy"]},
        "an event at every step": {"events": [drizzle]},
        "a ramp at every step": {
            "events": [{"at": 0, "over": 10**4, "set": {"organisms.energy.bite": 2}}]
        },
    }
    plain, single, watched = (settled(size, {}) for _ in range(3))
    worlds = {name: settled(size, keys) for name, keys in added.items()}
    ways = {
        "`world.step()`": partial(
            per_organism, single, lambda: [single.step() for _ in range(size.steps)]
        ),
        "`world.step()`, reading every Mesa agent": partial(
            per_organism, watched, partial(with_agents, watched, size.steps)
        ),
        **{
            name: partial(per_organism, w, partial(w.run, size.steps)) for name, w in worlds.items()
        },
        "the RL environment": in_environment(size).__next__,
    }
    for name, turn in ways.items():
        pairs = [
            (turn(), per_organism(plain, partial(plain.run, size.steps))) for _ in range(TURNS)
        ]
        yield (
            name,
            median(own / usual for own, usual in pairs),
            median(own for own, _ in pairs) / size.steps * 1e6,
        )


def command(line: str) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        app(shlex.split(line), standalone_mode=False)


def reading(size: Size) -> Iterator[tuple[str, float, float]]:
    """Yield each way's name, its ratio to the yardstick, and its seconds."""
    keys = {
        "steps": size.run_steps,
        "replicates": size.replicates,
        "sweep": {"organisms.mutation": [0.02, 0.1]},
    }
    making = seconds(
        lambda: alife.run(scenario(size, keys, "eden"), out="study", workers=1, progress=False)
    )
    run, middle = shlex.quote(alife.load("study").runs["run"].iloc[0]), size.run_steps // 2 - 1
    command(f"export study specimen --run {run} --out found.yaml")
    export, brief = f"export study --run {run}", "--steps 200 --replicates 6 --n 5 --workers 1"
    lines = {
        "`compare`": "compare study",
        "`plot`": "plot study",
        "`report`": "report study",
        "a replay to the middle of a run": f"{export} specimen --at {middle} --out past.yaml",
        "a film of 100 steps": f"{export} film --steps {middle}:{middle + 100} --out film.gif",
        "an assay": f"assay found.yaml past.yaml --in study --run {run} {brief}",
    }
    ways: dict[str, Action] = {
        "`load`, with `bands` and `lives`": lambda: (
            alife.load("study").bands,
            alife.load("study").lives,
        )
    }
    for name, action in (
        ways | {name: partial(command, line) for name, line in lines.items()}
    ).items():
        taken = seconds(action)
        yield name, taken / making, taken


def measure(*sizes: str) -> Iterator[Row]:
    for name in sizes or SIZES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            Path("own.py").write_text(OWN_CODE)
            for way, ratio, micro in stepping(SIZES[name]):
                yield (
                    f"{name}: {way}, to `World.run`",
                    f"{ratio:.2f}x ({micro:.1f} µs an organism-step)",
                )
            for way, ratio, taken in reading(SIZES[name]):
                yield f"{name}: {way}, to running the batch", f"{ratio:.2f}x ({taken:.2f} s)"


if __name__ == "__main__":
    for row in measure(*sys.argv[1:]):
        print(*row, sep=" | ", flush=True)
