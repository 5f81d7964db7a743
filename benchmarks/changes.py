"""What events, seasons and mechanisms cost a step of a settled `earth`."""

from collections.abc import Iterator

from timing import Row, seconds, with_spread

import alife

SETTLING, TURNS, STEPS = 600, 20, 10  # so that the turns cover a year


def variants(step):
    ramp = {"at": step, "over": 1000, "set": {"climate.equator.light": 1}}
    return {
        "an event that is yet to come": {"events": [{"at": 10**6, "kill": {}}]},
        "a ramp under way": {"events": [ramp]},
        "seasons": {"seasons": True},
        "`plague`": {"mechanisms": ["plague"]},
        "`thermal`": {"mechanisms": ["thermal"]},
    }


def time_of_fork(world, changes):
    fork = world.fork(changes)
    fork.step()
    return seconds(lambda: fork.run(STEPS))


def measure() -> Iterator[Row]:
    """Each turn forks both from one world, so that they start with the same organisms."""
    world, ratios = alife.World("earth"), {name: [] for name in variants(0)}
    world.run(SETTLING)
    for _ in range(TURNS):
        for name, changes in variants(world.steps).items():
            ratios[name].append(time_of_fork(world, changes) / time_of_fork(world, {}))
        world.run(STEPS)
    for name, found in ratios.items():
        yield f"A step with {name}, to one with nothing", with_spread(found)
