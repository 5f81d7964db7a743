"""The arguments that a subclass of World was called with, kept so that `load` can call it again.

A checkpoint holds no pickle, so each is written as a Python literal, or as a word that stands for
the checkpoint's own scenario or seed.
"""

import ast
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from alife.world.simulation import Simulation


class Arguments(NamedTuple):
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def written(self, words: Mapping[str, Any]) -> dict[str, Any] | None:
        """As JSON values, or None if any of them cannot be written."""
        try:
            return {
                "args": [_write(value, words) for value in self.args],
                "kwargs": {name: _write(value, words) for name, value in self.kwargs.items()},
            }
        except Exception:  # a user's `__repr__` or `__eq__` may raise anything
            return None


def saved_arguments(kind: type, saved: Mapping[str, Any], world: Simulation) -> Arguments:
    """There are none if a batch or another class wrote the checkpoint, so the defaults serve."""
    if saved.get("class") != kind.__qualname__:
        return Arguments((), {})
    if (written := saved["arguments"]) is None:
        raise ValueError("it had an argument that a checkpoint cannot hold.")
    words = {"scenario": world.scenario, "seed": world.seed}

    def read(text: str) -> Any:
        return words[text] if text in words else ast.literal_eval(text)

    kwargs = {name: read(text) for name, text in written["kwargs"].items()}
    return Arguments(tuple(map(read, written["args"])), kwargs)


def _write(value: Any, words: Mapping[str, Any]) -> str:
    plain = value.item() if isinstance(value, np.generic) else value
    try:
        if ast.literal_eval(repr(plain)) != plain:
            raise ValueError(plain)
    except (ValueError, SyntaxError):
        for word, meaning in words.items():
            if value is meaning:
                return word
        raise
    return repr(plain)


class KeepsArguments:
    """This is a class apart so that a World's signature is still that of its `__init__`."""

    _called_with: Arguments

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
        made = super().__new__(cls)
        made._called_with = Arguments(args, kwargs)
        return made
