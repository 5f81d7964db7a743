"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable

Row = tuple[str, str]  # what was measured, and the result
Action = Callable[[], object]


def seconds(action: Action) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def best_in_turns(rounds: int, *actions: Action) -> list[float]:
    """Return each action's least time. They take turns, since a shared machine's speed drifts."""
    times = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def with_spread(ratios: list[float]) -> str:
    """Format the median of the turns, with their quartiles."""
    low, median, high = statistics.quantiles(ratios)
    return f"{median:.2f}x ({low:.2f} to {high:.2f})"
