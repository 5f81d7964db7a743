"""Validate a scenario's keys, and word each error with its file, line, key and fix."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from alife.errors import InputError
from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.formulas import WorkedOut
from alife.scenario.reading.layers import get_key, names_of
from alife.scenario.written import place_of
from alife.values import KeyPath, ScenarioError, Section, describe, plain_key

MAX_REPORTED = 5

Kind = TypeVar("Kind", bound=Section)

_WORDING = {
    "greater_than": "must be more than {gt:,}, but is {found}.",
    "greater_than_equal": "must be at least {ge:,}, but is {found}.",
    "less_than": "must be less than {lt:,}, but is {found}.",
    "less_than_equal": "must be at most {le:,}, but is {found}.",
    "tuple_type": "expected a list in brackets, but found {found}.",
    "dict_type": "expected keys with values, but found {found}.",
    "missing": "this is required. Add it.",
    "too_short": "needs at least {min_length} of them.",
    "too_long": "takes at most {max_length} of them.",
}


def validate_keys(document: Mapping[str, Any], context: Any = None) -> Scenario:
    """Validate a dict of scenario keys, and return the Scenario that it describes.

    Its formulas are worked out first. Its events are not yet checked against its world.
    """
    try:
        worked = WorkedOut(document)
    except ScenarioError as error:
        raise InputError(problem_at(document, error.path, str(error), error.place)) from None
    try:
        return Scenario.model_validate(worked.document, context=context)
    except ValidationError as failure:
        raise _refusal(document, failure, worked.remark_on) from None


def validate_section(kind: type[Kind], document: Mapping[str, Any], context: Any = None) -> Kind:
    try:
        return kind.model_validate(dict(document), context=context)
    except ValidationError as failure:
        raise _refusal(document, failure, lambda _: "") from None


def _refusal(
    document: Mapping[str, Any], failure: ValidationError, remark_on: Callable[[Any], str]
) -> InputError:
    """Return the error for a failed validation. `remark_on` may add a sentence about a value."""
    errors = failure.errors()
    # A list whose entries were refused is also "too short", which would only mislead.
    errors = [error for error in errors if error["type"] != "too_short"] or errors
    messages = [
        _message(document, error) + "".join(map(remark_on, _trail(document, error["loc"])[-1:]))
        for error in errors[:MAX_REPORTED]
    ]
    return InputError("\n".join(messages))


def problem_at(document: Mapping[str, Any], path: KeyPath, message: str, place: str = "") -> str:
    """Return a message about a key, beginning with its file, its line and its dotted name."""
    key = ".".join(str(part) for part in _by_name(document, path) if part != "[key]")
    return f"{place or place_of(*reversed(_trail(document, path)))}{key}: {message}"


def _by_name(node: Any, path: KeyPath) -> Iterator[str | int]:
    """Yield the parts of a key's path, with the name of a list's entry in place of its position."""
    for part in path:
        if isinstance(node, list) and isinstance(part, int) and part < len(node):
            names, node = names_of(node), node[part]
            is_named = isinstance(node, Mapping) and names[part] and names.count(names[part]) == 1
            yield names[part] if is_named else part
        else:
            node = get_key(node, str(part)) if isinstance(node, Mapping) else None
            yield part


def _message(document: Mapping[str, Any], error: Any) -> str:
    context = error.get("ctx", {})
    if error["type"] == "value_error":
        cause = context["error"]
        return problem_at(
            document,
            (*error["loc"], *getattr(cause, "path", ())),
            str(cause) + " To make it a formula, begin it with =." * _lacks_equals(error),
            getattr(cause, "place", ""),
        )
    wording = _WORDING.get(error["type"])
    message = wording.format(**context, found=describe(error["input"])) if wording else error["msg"]
    return problem_at(document, error["loc"], message)


def _lacks_equals(error: Any) -> bool:
    """Tell whether a refused number looks like a formula whose `=` was forgotten."""
    is_number = re.match("expected a (whole )?number, but", str(error["ctx"]["error"]))
    return bool(is_number and re.fullmatch(r"[^=].*[*/+].+", str(error["input"])))


def _trail(node: Any, path: KeyPath) -> list[Any]:
    """Return the keys and values that lead down to one key of a scenario, to find its line from.

    The list stops early if the scenario lacks a part of the key's path.
    """
    trail = []
    for part in path:
        if isinstance(node, Mapping):
            key = next((key for key in node if plain_key(key) == plain_key(part)), None)
            if key is None:
                break
            node = node[key]
            trail += [key, node]
        elif isinstance(node, list) and isinstance(part, int) and part < len(node):
            node = node[part]
            trail += [next(iter(node), None) if isinstance(node, Mapping) else node]
    return trail
