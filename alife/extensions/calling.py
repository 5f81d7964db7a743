"""Call a user's code, and report errors with the class and the line at fault."""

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
    """Calls the methods of one learner or mechanism, and writes the messages for their errors."""

    who: str  # such as: learner "bayes"
    error_type: type[AlifeError]
    if_read_only: str  # what to do in place of writing to a read-only array

    def call(self, name: str, method: Callable[..., Any], *arguments: Any) -> Any:
        """Call a method, and turn whatever it raises into an error that names the user's line."""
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
        """Return an error that blames a method of a learner or mechanism, with its file and line.

        It is for a fault that shows only after the method has returned, and so has no traceback.
        """
        code = getattr(method, "__code__", None)
        where = f" at {Path(code.co_filename).name}:{code.co_firstlineno}" if code else ""
        return self.error(f"`{getattr(method, '__name__', method)}`{where} {problem}")

    @contextmanager
    def restoring(self) -> Iterator[None]:
        """Guard a block that restores a learner's or mechanism's arrays from a checkpoint.

        A KeyError or ValueError in the block becomes an InputError, which says that the checkpoint
        lacks the arrays that the class now declares.
        """
        try:
            yield
        except (KeyError, ValueError):
            raise InputError(
                f"it does not hold the arrays that the {self.who} declares. "
                "Put its code back as it was when the checkpoint was saved."
            ) from None


def add_step_to_message(error: AlifeError, step: int) -> None:
    """Put `step N:` before an error's message, unless the message already begins with a step."""
    if not str(error).startswith("step "):
        error.args = (f"step {step}: {error}",)


def describe_failure(error: BaseException, method: object = None) -> str:
    """Return an exception's type and message, with the last user's line in its traceback."""
    file = getattr(getattr(method, "__code__", None), "co_filename", None)
    own = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == file or not frame.filename.startswith(_NOT_THE_USERS)
    ]
    where = f" at {Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    return f"{type(error).__name__}{where}: {error}"


def numbers(what: str, given: Any, n: int) -> Array:
    """Check that a user's code has given one number, or one for each of `n` organisms.

    Return the numbers as an array of shape () or (n,). Anything else raises a ValueError, whose
    message calls the numbers `what`.
    """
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
