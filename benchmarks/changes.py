"""What events, seasons and mechanisms cost a step of a settled `earth`."""

from collections.abc import Iterator

from timing import Row, seconds, with_spread

import alife

SETTLING, TURNS, STEPS = 600, 20, 10  # so that the turns cover a year


def variants(step):
    def ramp(key, target):
        return {"events": [{"at": step, "over": 1000, "set": {key: target}}]}

    return {
        "an event that is yet to come": {"events": [{"at": 10**6, "kill": {}}]},
        "a ramp of light": ramp("climate.equator.light", 1),
        "a ramp of a law": ramp("organisms.energy.bite", 1),
        "seasons": {"seasons": True},
        "`plague`": {"mechanisms": ["plague"]},
        "`thermal`": {"mechanisms": ["thermal"]},
    }


def time_of_fork(world, changes):
    fork = world.fork(changes)
    fork.step()
    return seconds(lambda: fork.run(STEPS))


def time_of_ramps(n_bands):
    bands = [{"name": f"band {n}", "share": 1 / n_bands} for n in range(n_bands)]
    ramps = {"at": 0, "over": 1000, "set": {f"climate.{n}.spores": 0.1 for n in range(n_bands)}}
    keys = {"world": {"width": 21, "height": 180}, "organisms": False, "climate": bands}
    world = alife.World(keys | {"events": [ramps]})
    world.run(2)
    return seconds(lambda: world.run(100))


def measure() -> Iterator[Row]:
    """Time two worlds in turns. Both are forked from one, so they start with the same organisms."""
    world, ratios = alife.World("earth"), {name: [] for name in variants(0)}
    world.run(SETTLING)
    for _ in range(TURNS):
        for name, changes in variants(world.steps).items():
            ratios[name].append(time_of_fork(world, changes) / time_of_fork(world, {}))
        world.run(STEPS)
    for name, found in ratios.items():
        yield f"A step with {name}, to one with nothing", with_spread(found)
    growth = [time_of_ramps(180) / time_of_ramps(18) for _ in range(5)]
    yield "A bare step with 180 bands on ramps, to one with 18", with_spread(growth)
