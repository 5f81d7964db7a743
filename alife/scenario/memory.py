"""Refuse a field that this machine's memory cannot hold, before anything is allocated."""

from contextlib import suppress
from functools import cache

import proclimits
import psutil

from alife.errors import InputError
from alife.scenario.keys.scenario import Scenario

# Peak use for a field as crowded as `earth`, with some room to spare.
BYTES_PER_CELL = {"bare": 20, "organisms": 600}
BYTES_OF_GEOGRAPHY = 120  # more for each cell


def memory_needed(scenario: Scenario) -> int:
    """Estimate the most memory that a world of this scenario uses, in bytes."""
    n_bytes = BYTES_PER_CELL["organisms" if scenario.organisms else "bare"]
    return scenario.world.n_cells * (n_bytes + BYTES_OF_GEOGRAPHY * bool(scenario.geography))


def memory_limit() -> int:
    """Return the machine's memory in bytes, or any lower cap on this process or its container."""
    limits = [psutil.virtual_memory().total, _group_limit()]
    with suppress(AttributeError):  # not every system has such caps
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    return min(limit for limit in limits if limit > 0)


@cache
def _group_limit() -> int:
    """Return the tightest cap in bytes on this process's cgroup or any above it, or else 0."""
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
