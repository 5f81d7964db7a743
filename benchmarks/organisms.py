"""`earth` against Mesa's wolf-sheep, and the costs of logging and of each learner."""

import inspect
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from timing import Row, clocked, seconds

import alife
from alife.learners.engine.group import LearnerGroup
from alife.model.simulation import Simulation
from alife.scenario.schema.code_names import BASELINES, LADDER

WARM_UP, STEPS, ROUNDS = 500, 1600, 32
MEADOW_STEPS = 320  # two of wolf-sheep's cycles of boom and bust


def wolf_sheep() -> Iterator[tuple[int, float]]:
    """The animals at each step, and the seconds that it takes."""
    from mesa.examples.advanced.wolf_sheep import agents, model

    sizes = {"width": 100, "height": 100, "initial_sheep": 1000, "initial_wolves": 300}
    if "simulator" in inspect.signature(model.WolfSheep).parameters:  # Mesa 3.3
        simulator = model.ABMSimulator()
        meadow = model.WolfSheep(**sizes, seed=1, simulator=simulator)
    else:
        meadow = simulator = model.WolfSheep(model.WolfSheepScenario(**sizes, rng=1))
    while True:
        n_animals = sum(len(meadow.agents_by_type[kind]) for kind in (agents.Sheep, agents.Wolf))
        yield n_animals, seconds(lambda: simulator.run_for(1))


def logged_earth(folder):
    """A populated world, and totals for a logged run of its next steps."""

    def run_to(step):
        alife.run(alife.load_scenario("earth", {"steps": step}), out=folder, progress=False)

    run_to(WARM_UP)
    (checkpoint,) = Path(folder).glob("state/*/checkpoint.npz")
    world = alife.World.load(checkpoint)
    alife.World.load(checkpoint).run(STEPS)  # so that every kernel is loaded
    with clocked(Simulation, "advance") as steps:
        logged = seconds(lambda: run_to(WARM_UP + STEPS))
    table = alife.load(folder, steps=slice(WARM_UP + 1, None)).learners
    return world, table["organism_steps"].sum(), logged, logged - sum(steps)


def race(*worlds):
    """Each world's seconds, and wolf-sheep's animal-steps a second. They take turns."""
    ours, theirs = np.zeros(len(worlds)), []
    for animal_step in islice(wolf_sheep(), MEADOW_STEPS):
        theirs.append(animal_step)
        if len(theirs) % (MEADOW_STEPS // ROUNDS) == 0:
            ours += [seconds(partial(world.run, STEPS // ROUNDS)) for world in worlds]
    n_animals, time = map(sum, zip(*theirs, strict=True))
    return ours, n_animals / time


def learner_cost(name):
    """Nanoseconds in `act` and `learn` for each organism-step."""
    start = {"founders": 1500, "founder_levels": [2, 3, 4, 5]}
    world = alife.World({"start": start, "organisms": {"learners": name}})
    world.run(10)
    with clocked(LearnerGroup, "act") as acting, clocked(LearnerGroup, "learn") as learning:
        organism_steps = 0
        for _ in range(40):
            organism_steps += len(world.agents)
            world.step()
    return sum(acting + learning) / organism_steps * 1e9


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        world, organism_steps, logged, logging = logged_earth(folder)
    watched = world.fork()
    len(watched.agents)  # from which on it keeps them
    (plain, with_agents), theirs = race(world, watched)
    for how, time in (
        ("by `World.run`", plain),
        ("with Mesa agents", with_agents),
        ("with logs", plain + logging),
    ):
        ours = organism_steps / time
        result = f"{ours / theirs:.1f}x ({ours:,.0f} against {theirs:,.0f})"
        yield f"`earth` {how}, against wolf-sheep, agent-steps a second", result
    yield "Logs and checkpoints, as a share of a run", f"{logging / logged:.1%}"
    costs = [f"{name} {learner_cost(name):,.0f}" for name in (*LADDER, *BASELINES)]
    yield "Each learner, in ns for each organism-step", ", ".join(costs)
