"""Read a `search`, and `replicates` that go on until an interval is narrow enough.

Both are designs that choose their next runs by the results so far. A loaded scenario keeps either
under its key `search`.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.scenario.design import sample, targets
from alife.scenario.design.ranges import DesignKeys, Range, as_count
from alife.scenario.design.sweep import (
    MAX_RUNS,
    Variant,
    check_sweepable,
    column_of,
    is_off,
    varied,
)
from alife.scenario.design.targets import FILTER_KEYS, FILTERS, MAX_TARGETS, Target
from alife.scenario.keys.described import REQUIRED, Key
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.reading.layers import get_key
from alife.scenario.reading.named_files import find_file
from alife.scenario.written import located_like, place_of
from alife.values import as_list, as_number, as_text, describe, plain_key

KINDS = ("maximise", "minimise", "threshold", "match", "tune")
MAX_KEYS = 20
FIRST_REPLICATES = 10  # before the interval is first looked at

_MEASURE = "a measure's name, or `file.py:function`"
_BUDGET = f"a whole number from 2 to {MAX_RUNS:,}"
SEARCH_KEYS = {
    "maximise": Key(
        _MEASURE,
        "Find the values of `keys` at which this measure is highest.",
    ),
    "minimise": Key(
        _MEASURE,
        "Find the values of `keys` at which this measure is lowest.",
    ),
    "threshold": Key(
        _MEASURE,
        "Find the value of one key at which the mean of this measure crosses `at`.",
    ),
    "match": Key(
        f"a CSV file, or a list of 1 to {MAX_TARGETS} rows",
        "Find the values of `keys` that come nearest to this target. Each row of it gives a "
        "`measure` and the `value` that is wanted.",
    ),
    "tune": Key(
        "a list of learners",
        "Find the best settings of each of these learners, and then compare the learners.",
    ),
    "at": Key(
        "a number",
        "The value that the measure is to cross. `threshold` needs this key, and the other "
        "searches refuse it.",
    ),
    "keys": Key(
        f"1 to {MAX_KEYS} keys, each with a range",
        "The keys to search. Give each its two ends, as in `organisms.mutation: [0, 0.3]`, or [a "
        "range](#a-range). Only `tune` can do without them. Its keys are settings, such as "
        "`bayes.noise`.",
        default=REQUIRED,
    ),
    "runs": Key(
        _BUDGET,
        "The number of runs that the search may use in all.",
        default=REQUIRED,
    ),
    "measure": Key(
        _MEASURE,
        "The measure that `tune` maximises. By default it is `score` in a trial, `share` among "
        "rivals, and otherwise `organisms`.",
    ),
    **FILTER_KEYS,
}
PRECISION_KEYS = {
    "measure": Key(
        _MEASURE,
        "The measure whose mean is to be precise.",
        default=REQUIRED,
    ),
    "within": Key(
        "a number above 0, or a percentage",
        "How far from the mean each end of its 95% interval may lie. `10%` is a share of the "
        "mean, and a plain number is in the measure's own unit.",
        default=REQUIRED,
    ),
    "most": Key(
        _BUDGET,
        "The most replicates to run of each variant.",
        default=REQUIRED,
    ),
    **FILTER_KEYS,
}

_SPELLINGS = {"maximize": "maximise", "minimize": "minimise"}
_EXAMPLE = "{maximise: organisms, keys: {climate.equator.light: [0, 3]}, runs: 100}"
_FUNCTION = re.compile(r"(.+\.py):(\w+)")


class Search(NamedTuple):
    """A search asks which settings give a measure its best, a given or a matching value."""

    kind: str
    runs: int  # the whole budget
    ranges: dict[str, Range]  # by key
    measure: Any  # a name, `file.py:function`, a function, or None for the usual one
    filters: dict[str, Any]
    at: float = 0.0
    targets: tuple[Target, ...] = ()
    learners: tuple[str, ...] = ()


class Precision(NamedTuple):
    """A precision says how narrow each variant's interval must be before replicates stop."""

    measure: Any
    filters: dict[str, Any]
    within: float  # how far either end may be from the mean
    is_relative: bool  # whether that is a share of the mean
    most: int


def with_search_settled(document: Mapping[str, Any]) -> dict[str, Any]:
    """Prepare the keys `search` and `replicates` of a scenario's document for validation.

    The files that they name are found, and a target's CSV file is read. A `replicates` that asks
    for a precision moves under `search`. A search turns `log.lives` off, unless the user has set
    it.
    """
    keys = {plain_key(key): key for key in document}
    given, replicates = get_key(document, "search"), get_key(document, "replicates")
    if isinstance(replicates, Mapping):
        if not is_off(given):
            raise InputError(
                f"{place_of(*replicates)}replicates: a search chooses its own. Remove this."
            )
        first = min(FIRST_REPLICATES, _read_precision(replicates).most)
        moved = {"replicates": _with_files_found(replicates)}
        return {**document, keys["replicates"]: first, keys.get("search", "search"): moved}
    if is_off(given):
        return dict(document)
    if not isinstance(given, Mapping):
        raise InputError(
            f"{place_of(given)}search: expected keys like {_EXAMPLE}, not {describe(given)}."
        )
    log = get_key(document, "log") or {}
    if isinstance(log, Mapping) and get_key(log, "lives") is None:
        document = {**document, keys.get("log", "log"): {**log, "lives": False}}
    return {**document, keys["search"]: _with_files_found(given)}


def check_replicates_unset(layers: Sequence[Mapping[str, Any]]) -> None:
    """Refuse a number of `replicates` that is set beside a search or after it, as it does nothing.

    `layers` are the files and overrides of a scenario. An inherited number passes to the winner.
    """
    is_searching = False
    for layer in layers:
        keys = {plain_key(key): key for key in layer}
        is_searching = not is_off(layer[keys["search"]]) if "search" in keys else is_searching
        if is_searching and "replicates" in keys:
            raise InputError(
                f"{place_of(keys['replicates'])}replicates: a search chooses its own. Remove this."
            )


def as_written(document: dict[str, Any]) -> dict[str, Any]:
    """Move a precision from a loaded scenario's `search` back to the key `replicates`."""
    if isinstance(search := document.get("search"), Mapping) and "replicates" in search:
        return document | {"search": None, "replicates": search["replicates"]}
    return document


def _with_files_found(given: Mapping[str, Any]) -> dict[str, Any]:
    found = {}
    for key, value in given.items():
        name = located_like(key, _SPELLINGS.get(plain_key(key), plain_key(key)))
        if name == "match" and isinstance(value, str | Path):
            value = targets.read_rows(value)
        elif function := function_named(value):
            value = f"{find_file(located_like(value, function[0]))}:{function[1]}"
        found[name] = value
    return found


def function_named(measure: Any) -> tuple[str, str] | None:
    """Return the file and the function that a measure like `mine.py:spread` names, or None."""
    named = _FUNCTION.fullmatch(measure.strip()) if isinstance(measure, str) else None
    return (named[1], named[2]) if named else None


def search_of(scenario: Scenario) -> Search | Precision | None:
    """Return the search that a loaded scenario asks for, its precision of replicates, or None."""
    if is_off(given := scenario.search):
        return None
    if set(given) == {"replicates"}:
        return _read_precision(given["replicates"])
    kinds = [key for key in given if key in KINDS]
    if len(kinds) != 1:
        DesignKeys(given, "search", [*SEARCH_KEYS])
        raise InputError(
            f"{place_of(*kinds[1:], *given)}search: give just one of {', '.join(KINDS)}."
        )
    (kind,) = kinds
    if not is_off(scenario.sample):
        raise InputError(
            f"{place_of(kind)}search: a search and a `sample` do not go together. Remove one."
        )
    others = {
        "threshold": ("at", *FILTERS),
        "match": (),
        "tune": ("measure", "band", "region", "steps"),
    }
    options = DesignKeys(given, "search", (kind, "keys", "runs", *others.get(kind, FILTERS)))
    keys: Mapping[str, Any] = options.get("keys", _keys, {} if kind == "tune" else None)
    search = Search(
        str(kind),
        options.get("runs", _budget),
        sample.read_ranges(keys, "search"),
        None if kind == "match" else _measure_of(options, given, kind),
        {name: given[name] for name in FILTERS if given.get(name) is not None},
    )
    if kind == "threshold":
        if len(search.ranges) != 1:
            raise InputError(
                f"{place_of(*keys)}search.keys: a threshold lies along one key. Give just one."
            )
        return search._replace(at=options.get("at", as_number))
    if kind == "match":
        return search._replace(targets=options.get(kind, _targets))
    return search._replace(learners=options.get(kind, _learners)) if kind == "tune" else search


def _measure_of(options: DesignKeys, given: Mapping[str, Any], kind: str) -> Any:
    if kind == "tune" and given.get("measure") is None:
        return None
    return options.get("measure" if kind == "tune" else kind, _measure)


def _read_precision(given: Mapping[str, Any]) -> Precision:
    options = DesignKeys(given, "replicates", [*PRECISION_KEYS])
    filters = {name: get_key(given, name) for name in FILTERS if get_key(given, name) is not None}
    within, is_relative = options.get("within", _width), "%" in str(get_key(given, "within"))
    measure, most = options.get("measure", _measure), options.get("most", _budget)
    return Precision(measure, filters, within, is_relative, most)


def _measure(given: Any) -> Any:
    return given if callable(given) else as_text(given)


def _budget(given: Any) -> int:
    if (n := as_count(given)) > MAX_RUNS:
        raise ValueError(f"a batch takes at most {MAX_RUNS:,} runs.")
    return n


def _width(given: Any) -> float:
    if (width := as_number(given)) <= 0:
        raise ValueError("must be more than 0, like 5% of the mean or 20 in the measure's unit.")
    return width


def _keys(given: Any) -> Mapping[str, Any]:
    if not isinstance(given, Mapping) or not 1 <= len(sample.flattened_keys(given)) <= MAX_KEYS:
        raise ValueError(f"give from 1 to {MAX_KEYS} keys with their ranges, as in {_EXAMPLE}.")
    return given


def _targets(given: Any) -> tuple[Target, ...]:
    if not 1 <= len(rows := as_list(given)) <= MAX_TARGETS:
        raise ValueError(f"a target has from 1 to {MAX_TARGETS} rows, and this has {len(rows):,}.")
    return tuple(map(targets.as_target, rows))


def _learners(given: Any) -> tuple[str, ...]:
    names = [getattr(each, "__name__", None) or as_text(each) for each in as_list(given)]
    if not names or len({*names}) < len(names):
        raise ValueError("list some learners, each once, like [bayes, gradient].")
    return tuple(names)


def trial_values(
    scenario: Scenario, key: str, span: Range
) -> list[tuple[dict[str, Any], Scenario]]:
    """Try a searched key at both ends and the middle of its range, and return the valid cases.

    Each case is the override and the scenario that it gives. If none is valid the key is refused,
    since it is then misspelt or its range is wrong.
    """
    check_sweepable(key, "search.keys")
    if column_of(key).partition(".")[0] in ("seed", "log", "checkpoint"):
        raise InputError(f"{place_of(key)}search.keys.{key}: this key cannot be searched.")
    base, found, errors = scenario.model_dump(exclude=DESIGN_KEYS), [], []
    for value in (span.first, span.last, span.draw(0.5, False), span.draw(0.5, True)):
        try:
            found.append(({key: value}, varied(scenario, base, {key: value})))
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


def searched_variants(
    scenario: Scenario, swept: list[tuple[dict[str, Any], Variant]]
) -> list[tuple[dict[str, Any], Variant]]:
    """Check a scenario's search, and return a few variants along each of the searched keys.

    They are judged like the variants of a sweep, so that a key with no effect is refused. Each
    comes with the overrides that make it.
    """
    if not isinstance(search := search_of(scenario), Search) or search.learners:
        return []
    first = swept[0][1]
    for key in (key for key in search.ranges if column_of(key) in first.values):
        raise InputError(
            f"{place_of(key)}search.keys.{key}: the sweep sets this too. Leave it out of one."
        )
    return [
        (layer, Variant(first.name, first.values, each))
        for key, span in search.ranges.items()
        for layer, each in trial_values(first.scenario, key, span)
    ]
