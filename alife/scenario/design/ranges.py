"""A range of one key's values, for a sweep to step along or a sample to draw from."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple, TypeVar

from alife.errors import InputError, suggest
from alife.scenario.reading.entries import field
from alife.scenario.written import place_of
from alife.values import as_flag, as_number, as_whole, plain_key

DIGITS = 4  # values are rounded, so that a variant's name says exactly what was run

T = TypeVar("T")


class Options:
    """The keys under one part of a design, read with errors that give the line."""

    def __init__(self, given: Mapping[str, Any], where: str, known: Sequence[str]) -> None:
        self._given, self._where = given, where
        for key in given:
            if plain_key(key) not in known:
                hint = suggest(str(key), known)
                raise InputError(f'{place_of(key)}{where}: there is no key "{key}" here. {hint}')

    def get(self, name: str, convert: Callable[[Any], T], default: T | None = None) -> T:
        """Without a default, it is required."""
        value = field(self._given, name)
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
    first: float
    last: float
    log: bool
    n: int = 0  # of its points, in a sweep

    def points(self, whole: bool) -> list[float]:
        """Evenly spaced, with both ends. Whole numbers that come out alike are given once."""
        exact = [self._at(place / (self.n - 1)) for place in range(1, self.n - 1)]
        if whole:
            return list(dict.fromkeys(map(round, (self.first, *exact, self.last))))
        digits = self._digits + max(ceil(log10(self.n)) - 2, 0)
        return [self.first, *(_rounded(each, digits) for each in exact), self.last]

    def draw(self, fraction: float, whole: bool) -> float:
        """The value for a fraction in [0, 1). Whole numbers at the ends get a full part too."""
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
        """More for a range that is narrow beside its size, like 1000 to 1001."""
        size = max(abs(self.first), abs(self.last))
        return DIGITS + max(floor(log10(size / abs(self.last - self.first))), 0)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _end(value: Any) -> float:
    """A whole number stays one, since some keys take nothing else."""
    number = as_number(value)
    return int(number) if number.is_integer() else number


def is_range(given: Any) -> bool:
    """One of its keys is not enough to tell: `start` has a `from`, and an event an `n`."""
    return isinstance(given, Mapping) and len({"from", "to", "n"} & {*map(plain_key, given)}) > 1


def read_range(given: Mapping[str, Any], where: str, counted: bool) -> Range:
    """`counted` is whether it must say how many points it has."""
    options = Options(given, where, ("from", "to", "log", *["n"] * counted))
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
