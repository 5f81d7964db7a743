"""Where the step of a settled world goes, and what each learner costs, by timing each call."""

import time
from collections import Counter
from collections.abc import Iterator

from timing import Row

import alife
from alife.scenario.keys.code import BASELINES, LADDER

SETTLED = {"earth": 600, "eden": 4000, "arena": 300}
STEPS = 200
PARTS = {
    "sensing": {"sense"},
    "the learners": {"decide", "learn"},
    "moving": {"move"},
    "the automaton and growth": {"grow"},
    "living, merging, dividing, arising": {"live", "merge", "divide", "replace", "arise"},
    "heredity and development": {"inherit", "closing"},
}


def nanoseconds_by_phase(world: alife.World, steps: int) -> Counter[str]:
    """Return each phase's time for an organism-step. Python makes the calls here, one by one."""
    simulation, spent, n = world._simulation, Counter(), 0
    for call in simulation.schedule.calls:
        call.compile()
    for _ in range(steps):
        n += simulation.population.n
        for stage in simulation.schedule.stages:
            started = time.perf_counter_ns()
            for call in stage.calls:
                call.make()
            spent[stage.phase] += time.perf_counter_ns() - started
    return Counter({phase: taken / n for phase, taken in spent.items()})


def learner_cost(name: str) -> float:
    start = {"founders": 1500, "founder_levels": [2, 3, 4, 5]}
    world = alife.World({"start": start, "organisms": {"learners": name}})
    world.run(10)
    spent = nanoseconds_by_phase(world, 40)
    return sum(spent[phase] for phase in PARTS["the learners"])


def measure() -> Iterator[Row]:
    for name, steps in SETTLED.items():
        world = alife.World(name)
        world.run(steps)
        spent = nanoseconds_by_phase(world, STEPS)
        for part, phases in PARTS.items():
            own = sum(spent[phase] for phase in phases)
            yield (
                f"A step of `{name}`: {part}",
                f"{own / spent.total():.0%} ({own:.0f} ns)",
            )
    costs = [f"{name} {learner_cost(name):,.0f}" for name in (*LADDER, *BASELINES)]
    yield "Each learner, in ns for each organism-step", ", ".join(costs)
