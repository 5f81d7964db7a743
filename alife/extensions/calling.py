"""Calling a user's code, and saying whose it was and where when it goes wrong."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alife.errors import AlifeError, InputError
from alife.terms import Array

_NOT_THE_USERS = (str(Path(__file__).parents[1]), sys.prefix, "<")


class Caller(NamedTuple):
    who: str  # such as: learner "bayes"
    error_type: type[AlifeError]
    if_read_only: str  # what to do in place of writing to a read-only array

    def call(self, name: str, method: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return method(*arguments)
        except MemoryError:
            raise
        except Exception as error:
            hint = f". {self.if_read_only}" if "read-only" in str(error) else ""
            raise self.error(f"`{name}` raised {describe_failure(error, method)}{hint}") from error

    def error(self, problem: str) -> AlifeError:
        return self.error_type(f"{self.who}: {problem}")

    def error_in(self, method: Callable[..., Any], problem: str) -> AlifeError:
        """For what is only noticed once the method has returned."""
        code = getattr(method, "__code__", None)
        where = f" at {Path(code.co_filename).name}:{code.co_firstlineno}" if code else ""
        return self.error(f"`{getattr(method, '__name__', method)}`{where} {problem}")

    @contextmanager
    def restoring(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, ValueError):
            raise InputError(
                f"it does not hold the arrays that the {self.who} declares. "
                "Put its code back as it was when the checkpoint was saved."
            ) from None


def name_the_step(error: AlifeError, step: int) -> None:
    """Put the step before an error's message, unless it has one already."""
    if not str(error).startswith("step "):
        error.args = (f"step {step}: {error}",)


def describe_failure(error: BaseException, method: object = None) -> str:
    """An exception in a user's code, with the last of the user's lines on the way to it."""
    file = getattr(getattr(method, "__code__", None), "co_filename", None)
    own = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == file or not frame.filename.startswith(_NOT_THE_USERS)
    ]
    where = f" at {Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    return f"{type(error).__name__}{where}: {error}"


def numbers(what: str, given: Any, n: int) -> Array:
    """One number for each of `n` organisms, or one for all. Anything else is a ValueError."""
    try:
        values = np.asarray(given)
    except ValueError:  # a ragged list
        values = np.asarray(None)
    if values.dtype.kind not in "biuf" or values.shape not in ((), (n,)):
        raise ValueError(
            f"{what} must be {n} numbers, one for each organism, but are "
            f"{type(given).__name__} of shape {values.shape} and type {values.dtype}."
        )
    return values
