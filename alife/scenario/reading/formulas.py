"""Replace the formulas in a scenario's document, and each `share: rest`, by their numbers.

The types of the Scenario's keys say where a number can stand. Anywhere else, text that starts with
`=` stays text.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from graphlib import CycleError, TopologicalSorter
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from alife.scenario.keys.parameters import MAX_PARAMETERS, REST, Formula
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.reading.arithmetic import (
    DIGITS,
    LEVEL,
    evaluate,
    is_formula,
    names_in,
    nearest_whole,
    origin_of,
    parameter_name,
)
from alife.scenario.reading.kept_formulas import FORMULAS
from alife.scenario.reading.layers import BY_LEVEL, get_key
from alife.scenario.written import place_of
from alife.terms import N_LEVELS
from alife.values import KeyPath, ScenarioError, Section, as_number, plain_key

PARAMETERS = "parameters"

_LEFT_ALONE = {PARAMETERS, FORMULAS, *DESIGN_KEYS}  # a design's are worked out in its variants


class _Shape(NamedTuple):
    """A _Shape says what a key can hold. Each attribute is empty if the key cannot hold that."""

    number: type | None = None  # int or float
    fields: Mapping[str, Any] = {}  # of a section, with the type of each
    values: Any = None  # the type of a dict's values
    items: Any = None  # the type of a list's entries
    length: int | None = None  # of a list that always has the same


@cache
def _shape_of(annotation: Any) -> _Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape_of(args[0])
    if origin in (Union, UnionType):
        return next((shape for shape in map(_shape_of, args) if any(shape)), _Shape())
    if origin is dict:
        return _Shape(values=args[1])
    if origin is tuple:
        return _Shape(items=args[0], length=None if args[-1] is ... else len(args))
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return _Shape(fields={name: f.annotation for name, f in annotation.model_fields.items()})
    return _Shape(number=annotation) if annotation in (int, float) else _Shape()


def _type_of_key(annotation: Any, parts: Sequence[str]) -> Any:
    """Return the type of a dotted key that an event sets, or None if there is no such key."""
    if annotation is None or not parts:
        return annotation
    shape = _shape_of(annotation)
    if shape.items:  # an entry's name may have dots in it
        found = (_type_of_key(shape.items, parts[n:]) for n in range(1, max(len(parts), 2)))
        return next(filter(None, found), None)
    return _type_of_key(shape.values or shape.fields.get(plain_key(parts[0])), parts[1:])


def _is_rest(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() == REST


def _may_have_formulas(node: Any) -> bool:
    if isinstance(node, str):
        return is_formula(node) or _is_rest(node)
    if isinstance(node, dict):
        return any(map(_may_have_formulas, node.values()))
    return isinstance(node, list | tuple) and any(map(_may_have_formulas, node))


@contextmanager
def _blaming(path: KeyPath, *written: Any) -> Iterator[None]:
    """Turn a ValueError into a ScenarioError about the key at this path."""
    try:
        yield
    except ValueError as error:
        raise ScenarioError(path, str(error), place_of(*written)) from None


class WorkedOut:
    """WorkedOut has a scenario's document with numbers for its formulas, and those in `formulas`.

    A formula that cannot be worked out raises a ScenarioError.
    """

    def __init__(self, written: Mapping[str, Any]) -> None:
        self._parameters: dict[str, float] = {}
        self._found: list[dict[str, Any]] = []
        self.document = document = dict(written)
        keys = {plain_key(key): key for key in document}
        if isinstance(given := document.get(keys.get(PARAMETERS, "")), Mapping):
            self._read_parameters(given)
            document[keys[PARAMETERS]] = self._parameters
        for name, annotation in _shape_of(Scenario).fields.items():
            if name in keys and name not in _LEFT_ALONE:
                document[keys[name]] = self._worked(document[keys[name]], annotation, (name,))
        if "climate" in keys and _may_have_formulas(document[keys["climate"]]):
            document[keys["climate"]] = self._with_rest(document[keys["climate"]])
        if self._found:
            document[FORMULAS] = sorted(self._found, key=lambda each: each["path"])

    def remark_on(self, value: Any) -> str:
        """Return a sentence to add to an error about a value as it was written, or ""."""
        if is_formula(value) and any(value is each["text"] for each in self._found):
            return origin_of(value, self._parameters)
        if isinstance(value, str) and plain_key(value) in self._parameters:
            return f" To use the parameter as a number, write ={value}."
        return ""

    def _read_parameters(self, given: Mapping[str, Any]) -> None:
        """Find the value of each parameter, after those of the others that its formula reads."""
        if len(given) > MAX_PARAMETERS:
            raise ScenarioError((PARAMETERS,), f"takes at most {MAX_PARAMETERS} of them.")
        written, needs = {}, {}
        for key, value in given.items():
            with _blaming((PARAMETERS, key), value, key):
                written[name := parameter_name(key)] = value
                if is_formula(value):
                    needs[name] = names_in(value)
                else:
                    self._parameters[name] = as_number(value)
        try:
            order = [name for name in TopologicalSorter(needs).static_order() if name in needs]
        except CycleError as error:
            loop = error.args[1][::-1]
            raise ScenarioError(
                (PARAMETERS, loop[0]),
                f"this is worked out from itself: {' -> '.join(loop)}. Give one of them a number.",
            ) from None
        for name in order:
            self._parameters[name] = self._number(written[name], float, (PARAMETERS, name))
        self._parameters = {name: self._parameters[name] for name in written}

    def _worked(self, node: Any, annotation: Any, path: KeyPath) -> Any:
        """Return a copy of a part of the document, with numbers in place of its formulas."""
        if annotation is None or not _may_have_formulas(node):
            return node
        shape = _shape_of(annotation)
        if shape.number:
            if _is_rest(node) and path[2:4] == ("set", "climate") and path[-1] == "share":
                message = "an event cannot use `rest`. Write a formula, like =1 - 2 * polar."
                raise ScenarioError(path, message, place_of(node))
            return self._number(node, shape.number, path) if is_formula(node) else node
        if shape.items and (items := _as_items(node, shape, path)):
            return [self._worked(item, shape.items, (*path, n)) for n, item in enumerate(items)]
        if not isinstance(node, Mapping):
            return node
        if path[0] == "events" and path[2:] == ("set",):
            return self._worked_changes(node, path)
        if shape.values:
            return {k: self._worked(v, shape.values, _path_to(k, path)) for k, v in node.items()}
        return {
            key: self._worked(value, shape.fields.get(plain_key(key)), (*path, plain_key(key)))
            for key, value in node.items()
        }

    def _worked_changes(self, node: Any, path: KeyPath) -> Any:
        """Work out the formulas in an event's `set`, whose keys may be dotted and name entries."""
        if isinstance(node, Mapping):
            return {
                key: self._worked_changes(value, (*path, *str(key).split(".")))
                for key, value in node.items()
            }
        return self._worked(node, _type_of_key(Scenario, [*map(str, path[3:])]), path)

    def _number(self, formula: str, kind: type, path: KeyPath) -> float:
        values = self._parameters
        with _blaming(path, formula):
            if _is_by_level(path[:-1]) and LEVEL in names_in(formula):
                values = values | {LEVEL: _level_at(str(path[-1]))}
            number = evaluate(formula, values)
        return self._kept(formula, nearest_whole(number) if kind is int else number, path)

    def _kept(self, text: str, value: float, path: KeyPath) -> float:
        # In an event's `set` a bare position could be taken for the name of an entry.
        at = "@" if path[0] == "events" and path[2:3] == ("set",) else ""
        parts = [f"{at * (n > 2)}{p}" if isinstance(p, int) else p for n, p in enumerate(path)]
        self._found.append({"path": parts, "text": text, "value": value})
        return value

    def _with_rest(self, bands: Any) -> Any:
        """Return the bands, with what the others leave divided among those with `share: rest`."""
        if not isinstance(bands, list) or not all(isinstance(band, Mapping) for band in bands):
            return bands
        shares = [get_key(band, "share") for band in bands]
        takers = [n for n, share in enumerate(shares) if _is_rest(share)]
        if not takers:
            return bands
        taken = 0.0
        for n, share in enumerate(shares):
            with _blaming(("climate", n, "share"), share, *bands[n]):
                if share is None:
                    raise ValueError("another band takes the rest, so give this one a share.")
                taken += 0 if n in takers else as_number(share)
        if (each := round((1 - taken) / len(takers), DIGITS)) <= 0:
            raise ScenarioError(
                ("climate", takers[0], "share"),
                f"the other bands' shares add up to {taken:g}, which leaves no rest. Narrow them.",
            )
        for n in takers:
            self._kept(shares[n], each, ("climate", n, "share"))
        return [
            {k: each if n in takers and plain_key(k) == "share" else v for k, v in band.items()}
            for n, band in enumerate(bands)
        ]


def _path_to(key: Any, above: KeyPath) -> KeyPath:
    """Return the path of a dict's key. A built-in learner's name is stored in lower case."""
    is_built_in = above == ("organisms", "settings") and ":" not in str(key)
    return (*above, plain_key(key) if is_built_in else str(key))


def _is_by_level(path: KeyPath) -> bool:
    return len(path) > 1 and plain_key(path[-2]) == "organisms" and plain_key(path[-1]) in BY_LEVEL


def _level_at(position: str) -> int:
    if not (digits := position.strip().lstrip("@")).isdecimal():
        raise ValueError("give the entry's position, which counts from 0.")
    return int(digits) + 1


def _as_items(node: Any, shape: _Shape, path: KeyPath) -> Sequence[Any]:
    """Return the entries of a list as the Scenario will hold them, or none if it is no list.

    Shorthands are spelled out, so that each formula is recorded where its number ends up.
    """
    if isinstance(node, list | tuple):
        is_one_cell = shape.length == 3 and len(node) == 2
        return [*node, node[-1]] if is_one_cell else node
    if isinstance(node, Mapping):
        return [node] if _shape_of(shape.items).fields else []
    if not (is_formula(node) and _shape_of(shape.items).number):
        return []
    if shape.length:  # a region's one `value` is both ends of its range
        return [node] * shape.length if path[-1] == "value" else []
    return [node] * (N_LEVELS if _is_by_level(path) else 1)


def parameters_in_use(scenario: Scenario) -> set[str]:
    """Return the parameters that some key's formula reads, itself or through other parameters."""
    formulas: list[Formula] = [each for each in scenario.formulas if is_formula(each.text)]
    needs = {each.path[1]: names_in(each.text) for each in formulas if each.path[0] == PARAMETERS}
    new = {name for each in formulas if each.path[0] != PARAMETERS for name in names_in(each.text)}
    used: set[str] = set()
    while new:
        used |= new
        new = {other for name in new for other in needs.get(name, ())} - used
    return used - {LEVEL}
