"""A property that gives way to a user's own attribute.

Mesa's users keep their own things on agents and models. A program that set `agent.species` before
there was any such property must go on working.
"""

from collections.abc import Callable
from typing import Any


class Yielding:
    def __init__(self, read: Callable[[Any], Any], doc: str | None = None) -> None:
        self._read, self.__doc__ = read, doc or read.__doc__

    def __get__(self, owner: Any, kind: type | None = None) -> Any:
        return self if owner is None else self._read(owner)
