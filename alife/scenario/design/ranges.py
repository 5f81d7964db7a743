"""Read the shorthands for many values of one key: ranges of numbers, and pairs of learners."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from math import ceil, floor, log10
from typing import Any, NamedTuple, TypeVar

from alife.errors import InputError, suggest
from alife.scenario.keys.code import short_name
from alife.scenario.keys.described import REQUIRED, Key
from alife.scenario.keys.organisms import MAX_RIVALS
from alife.scenario.reading.layers import get_key, overlay
from alife.scenario.written import place_of
from alife.values import as_flag, as_list, as_number, as_whole, plain_key

DIGITS = 4  # values are rounded, so that a variant's name says exactly what was run

_LEARNERS = f"a list of 1 to {MAX_RIVALS} learners"
RANGE_KEYS = {
    "from": Key(
        "a number",
        "The first end of the range.",
        default=REQUIRED,
    ),
    "to": Key(
        "a number",
        "The other end of the range.",
        default=REQUIRED,
    ),
    "log": Key(
        "`true` or `false`",
        "Whether the values are spread evenly on a logarithmic scale. Both ends must then be "
        "above 0.",
        default="`false`",
    ),
    "n": Key(
        "a whole number, 2 or more",
        "The number of values, with both ends included. A sweep needs this key, and a sample or a "
        "search refuses it.",
    ),
}
PAIRS_KEYS = {
    "pairs": Key(
        _LEARNERS,
        "The learners that are to meet. Each meets every other, unless one of the next two keys "
        "is given.",
        default=REQUIRED,
    ),
    "against": Key(
        _LEARNERS,
        "Opponents. Each learner in `pairs` meets each of these, and not the others in `pairs`.",
    ),
    "frozen_against": Key(
        _LEARNERS,
        "Opponents for a copy of each learner in `pairs` that does not learn. The copy is "
        "labelled `frozen NAME`.",
    ),
}

T = TypeVar("T")


class DesignKeys:
    """DesignKeys reads the options of a scenario's `sample`, or of a range or pairs in its sweep.

    An unknown, missing or invalid option raises an InputError that gives its file and line.
    """

    def __init__(self, given: Mapping[str, Any], where: str, known: Sequence[str]) -> None:
        self._given, self._where = given, where
        for key in given:
            if plain_key(key) not in known:
                hint = suggest(str(key), known)
                raise InputError(f'{place_of(key)}{where}: there is no key "{key}" here. {hint}')

    def get(self, name: str, convert: Callable[[Any], T], default: T | None = None) -> T:
        """Read one option of a sweep or a sample, and parse it with the function `convert`.

        An option that is left out gives `default`, and is refused if there is no default.
        """
        value = get_key(self._given, name)
        if value is None and default is not None:
            return default
        try:
            if value is None:
                raise ValueError("this is required. Add it.")
            return convert(value)
        except ValueError as error:
            place = place_of(value, *self._given)
            raise InputError(f"{place}{self._where}.{name}: {error}") from None


def as_count(value: Any) -> int:
    if (n := as_whole(value)) < 2:
        raise ValueError(f"must be at least 2, but is {n}.")
    return n


class Range(NamedTuple):
    """A Range is an interval of numbers, from which a sweep or a sample takes one key's values."""

    first: float
    last: float
    log: bool
    n: int = 0  # of its points, in a sweep

    def points(self, whole: bool) -> list[float]:
        """Return the values that a sweep takes from a range of numbers: `n` of them, end to end.

        They are evenly spaced, on a logarithmic scale if the range has one. If `whole` is true,
        they are rounded to whole numbers and repeats are dropped.
        """
        exact = [self._at(place / (self.n - 1)) for place in range(1, self.n - 1)]
        if whole:
            return list(dict.fromkeys(map(round, (self.first, *exact, self.last))))
        digits = self._digits + max(ceil(log10(self.n)) - 2, 0)
        return [self.first, *(_rounded(each, digits) for each in exact), self.last]

    def draw(self, fraction: float, whole: bool) -> float:
        """Turn a random fraction, from 0 up to 1, into a sampled key's value within its range.

        If `whole` is true the value is a whole number, and each end of the range gets a full unit's
        width, where rounding would give it half.
        """
        low, high = sorted((self.first, self.last))
        if whole:
            value = floor(Range(low, high + 1, self.log)._at(fraction))
            return min(max(value, int(low)), int(high))
        return min(max(_rounded(self._at(fraction), self._digits + 1), low), high)

    def _at(self, fraction: float) -> float:
        if self.log:
            return self.first * (self.last / self.first) ** fraction
        return self.first + (self.last - self.first) * fraction

    @property
    def _digits(self) -> int:
        """Return how many significant digits to keep in the values taken from a swept range.

        A narrow range, like 1000 to 1001, needs more.
        """
        size = max(abs(self.first), abs(self.last))
        return DIGITS + max(floor(log10(size / abs(self.last - self.first))), 0)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _end(value: Any) -> float:
    """Parse one end of a range, as an int if it is whole, since some keys take only ints."""
    number = as_number(value)
    return int(number) if number.is_integer() else number


def is_range(given: Any) -> bool:
    """Tell whether a value in a sweep or a sample is a range, like `{from: 0, to: 1, n: 5}`.

    It needs at least two of those keys. One is not enough, since a scenario's `start` has a `from`
    and an event has an `n`.
    """
    return isinstance(given, Mapping) and len({"from", "to", "n"} & {*map(plain_key, given)}) > 1


def read_range(given: Mapping[str, Any], where: str, counted: bool) -> Range:
    """Parse a range in a sweep or a sample, like `{from: 0, to: 1, n: 5}`.

    `where` is the range's key, for messages. `counted` is whether it needs `n`, its number of
    values.
    """
    options = DesignKeys(given, where, [key for key in RANGE_KEYS if counted or key != "n"])
    first, last = options.get("from", _end), options.get("to", _end)
    log, at = options.get("log", as_flag, False), place_of(*given, *given.values())
    if first == last:
        raise InputError(f"{at}{where}: it starts and ends at {first:g}. Give two different ends.")
    if log and min(first, last) <= 0:
        raise InputError(
            f"{at}{where}: a logarithmic range cannot reach {min(first, last):g}. Keep both ends "
            "above 0, or leave out `log`."
        )
    return Range(first, last, log, options.get("n", as_count) if counted else 0)


def is_pairs(key: str, given: Any) -> bool:
    of_learners = plain_key(key).endswith("organisms.learners")
    return of_learners and isinstance(given, Mapping) and "pairs" in map(plain_key, given)


def read_pairs(given: Mapping[str, Any], where: str) -> list[list[Any]]:
    """Expand a sweep's `pairs` of learners into the list of pairs that are to compete.

    If it names opponents, each learner meets each opponent. Otherwise each meets every other.
    """
    options = DesignKeys(given, where, [*PAIRS_KEYS])
    learners = options.get("pairs", _learners)
    against: list[Any] = options.get("against", _learners, [])
    frozen_against: list[Any] = options.get("frozen_against", _learners, [])
    if not against and not frozen_against:
        if len(learners) < 2:
            raise InputError(f"{place_of(*given)}{where}.pairs: list at least two learners.")
        return [list(pair) for pair in combinations(learners, 2)]
    return [
        [entrant, opponent]
        for learner in learners
        for entrant, opponents in ((learner, against), (_frozen(learner), frozen_against))
        for opponent in opponents
    ]


def _learners(given: Any) -> list[Any]:
    learners = list(as_list(given))
    if not 1 <= len(learners) <= MAX_RIVALS:
        raise ValueError(f"list from 1 to {MAX_RIVALS} learners.")
    return learners


def _frozen(learner: Any) -> dict[str, Any]:
    rival = learner if isinstance(learner, Mapping) else {"name": learner}
    name = get_key(rival, "name")
    label = get_key(rival, "label") or getattr(name, "__name__", short_name(str(name)))
    return overlay(rival, {"label": f"frozen {label}", "learning": False})
