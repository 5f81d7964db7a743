"""Refusing a field that this machine cannot hold, before anything is allocated."""

from contextlib import suppress
from functools import cache

import proclimits
import psutil

from alife.errors import InputError
from alife.scenario.schema.scenario import Scenario

# Peak use for a field as crowded as `earth`, with some room to spare.
BYTES_PER_CELL = {"bare": 20, "organisms": 600}
BYTES_OF_GEOGRAPHY = 120  # more for each cell


def memory_needed(scenario: Scenario) -> int:
    n_bytes = BYTES_PER_CELL["organisms" if scenario.organisms else "bare"]
    return scenario.world.n_cells * (n_bytes + BYTES_OF_GEOGRAPHY * bool(scenario.geography))


def memory_limit() -> int:
    """The machine's memory, or the lower cap set on this process or its container or job."""
    limits = [psutil.virtual_memory().total, _group_limit()]
    with suppress(AttributeError):  # not every system has such caps
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    return min(limit for limit in limits if limit > 0)


@cache
def _group_limit() -> int:
    """The tightest cap on this process's cgroup or any above it, or 0."""
    # Unlike the library's "budget", this is given even where the memory in use cannot be read.
    return proclimits.describe().raw_memory_limit or 0


def check_memory(scenario: Scenario) -> None:
    needed, limit = memory_needed(scenario), memory_limit()
    if needed > limit:
        shape = scenario.world
        raise InputError(
            f"world.width: a field of {shape.width:,} x {shape.height:,} cells needs about "
            f"{needed / 1e9:,.1f} GB of memory, and there is {limit / 1e9:,.1f} GB. "
            "Reduce world.width or world.height."
        )
