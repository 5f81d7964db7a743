"""Save and restore Mesa's clock and generators, and a subclass's arguments, in a checkpoint.

The arguments are kept so that `load` can call the subclass again. A checkpoint holds no pickle, so
each is written as a Python literal, or as a word that stands for the checkpoint's scenario or seed.
"""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import mesa
import numpy as np

from alife.store.files import damaged
from alife.world.mesa import clock, randomness
from alife.world.simulation import Simulation


def mesa_state(model: mesa.Model, step: int, arguments: dict[str, Any] | None) -> dict[str, Any]:
    """Return the section `mesa` of a checkpoint's header, which holds the Mesa model's own state.

    That is its time, its random generators, its class's name and `arguments`, which are those that
    the class was called with, as JSON values.
    """
    return {
        "time": clock.time_at(model, step),
        "class": type(model).__qualname__,
        "arguments": arguments,
        **randomness.generator_states(model),
    }


def restore_mesa_state(model: mesa.Model, step: int, saved: Mapping[str, Any], path: Path) -> None:
    """Set a Mesa model's clock and random generators to the states that a checkpoint has saved.

    `saved` is the section `mesa` of the checkpoint's header, and may be empty.
    """
    try:
        time = float(saved.get("time", step))
        clock.skip_events(model, time)
        clock.set_clock(model, step, time)
        if saved:
            randomness.restore_generators(model, saved)
    except (KeyError, IndexError, TypeError, ValueError, OverflowError):
        raise damaged(path) from None


class Arguments(NamedTuple):
    """These are the arguments that a subclass of World is called with."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def as_json(self, words: Mapping[str, Any]) -> dict[str, Any] | None:
        """Return a World subclass's arguments as JSON values, or None if one cannot be written.

        `words` names the objects that may be written as a word, such as the world's scenario.
        """
        try:
            return {
                "args": [_write(value, words) for value in self.args],
                "kwargs": {name: _write(value, words) for name, value in self.kwargs.items()},
            }
        except Exception:  # a user's `__repr__` or `__eq__` may raise anything
            return None


def saved_arguments(kind: type, saved: Mapping[str, Any], world: Simulation) -> Arguments:
    """Return the arguments that a checkpoint has kept for making `kind`, a subclass of World.

    There are none if a batch or another class wrote the checkpoint, so the defaults then serve.
    """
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
    """Return one argument of a World subclass as text that a checkpoint can store.

    The text is a Python literal or, failing that, the key under which the dict `words` holds this
    very object. Raise a ValueError or a SyntaxError if there is neither.
    """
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
    """This base class of World records the arguments that each instance is made with.

    A checkpoint stores them. If World had this `__new__` itself, `inspect.signature` would show it
    in place of `__init__`.
    """

    _called_with: Arguments

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
        made = super().__new__(cls)
        made._called_with = Arguments(args, kwargs)
        return made
