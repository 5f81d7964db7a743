"""What a batch's variants say of its design: which keys vary, and on what scale."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from alife.errors import InputError
from alife.results.reading.names import listing, short_keys
from alife.results.reading.variants import Entry
from alife.scenario.design.sample import is_sampled
from alife.terms import Array

SAMPLES_PER_KEY = 3  # the fewest that `sensitivity` takes, with as many more for the mean
MAX_SETTINGS = 4  # of a sample, to be shown beside its name


class Key(NamedTuple):
    name: str
    values: list[Any]  # each once. Numbers are sorted.
    is_numeric: bool

    @property
    def is_logarithmic(self) -> bool:
        """Whether its values are much more evenly spaced by ratio than by difference."""
        if not self.is_numeric or len(self.values) < 3 or self.values[0] <= 0:
            return False
        values = np.array(self.values, float)
        return bool(_unevenness(np.log(values)) < _unevenness(values) / 2)


def _unevenness(values: Array) -> float:
    return np.abs((values - values[0]) / np.ptp(values) - np.linspace(0, 1, len(values))).max()


def as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def as_setting(value: Any) -> str:
    """A sampled value, to four digits. A variant that lacks the key has NaN."""
    if not isinstance(value, float):
        return as_text(value)
    return "" if np.isnan(value) else f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def varied_keys(entries: Sequence[Entry]) -> list[Key]:
    """The swept keys that have two values or more. A variant may lack one, as a control does.

    A section is left out if a key in it varies too, since its values only repeat that key's.
    """
    keys = []
    for name in {name: None for entry in entries for name in entry.values}:
        values = list({entry.values.get(name): None for entry in entries})
        values = [value for value in values if value is not None]
        is_numeric = all(type(value) in (int, float) for value in values)
        if len(values) > 1:
            keys.append(Key(name, sorted(values) if is_numeric else values, is_numeric))
    return [key for key in keys if not any(each.name.startswith(f"{key.name}.") for each in keys)]


def find_key(keys: Sequence[Key], name: str) -> Key:
    """By its name, or an ending that no other has."""
    short = short_keys(key.name for key in keys)
    for key in keys:
        if f".{key.name}".endswith(f".{name.lower()}") and len(name) >= len(short[key.name]):
            return key
    raise InputError(f'"{name}" does not name one key that varies. Choose from: {listing(short)}.')


def is_sample(entries: Sequence[Entry]) -> bool:
    one_scenario = len({entry.scenario for entry in entries}) == 1
    return one_scenario and all(is_sampled(entry.variant) for entry in entries)


def duels(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.is_contest and len(entry.learners) == 2]


def not_a_sweep(entries: Sequence[Entry]) -> str | None:
    if varied_keys(entries):
        return None
    return "no key varies. Sweep one, like {organisms.mutation: {from: 0.01, to: 0.3, n: 5}}."


def not_a_sample(entries: Sequence[Entry]) -> str | None:
    keys = varied_keys(entries)
    if not is_sample(entries) or not keys or not all(key.is_numeric for key in keys):
        return "it takes one scenario with a `sample` of some keys."
    if len(entries) < (fewest := SAMPLES_PER_KEY * (len(keys) + 1)):
        return f"these keys take {fewest} samples or more, and it has {len(entries)}. Raise `n`."
    return None


def not_pairs(entries: Sequence[Entry]) -> str | None:
    pairs = [set(entry.labels) for entry in duels(entries)]
    labels = set[str]().union(*pairs)
    if len(labels) < 3:
        return (
            "it takes arenas of two, among three learners or more. Sweep "
            "{organisms.learners: {pairs: [bayes, rules, greedy]}}."
        )
    linked = set(pairs[0])
    while more := [pair for pair in pairs if pair & linked and not pair <= linked]:
        linked.update(*more)
    if apart := labels - linked:
        return f"no chain of arenas links {min(linked)} with {min(apart)}. Add one that does."
    return None


def not_trials(entries: Sequence[Entry]) -> str | None:
    if not any(entry.is_trial for entry in entries):
        return "no variant has `organisms.reference`, which makes it a trial."
    return None


def no_reversals(entries: Sequence[Entry]) -> str | None:
    if not any(entry.is_trial and reversals(entry) for entry in entries):
        return "no trial's food has changed places. Set `organisms.food.reversal`."
    return None


def reversals(entry: Entry) -> range:
    every = (entry.resolved["organisms"]["food"] or {}).get("reversal", 0)
    return range(every, entry.resolved["steps"], every) if every else range(0)
