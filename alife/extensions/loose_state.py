"""Detect state that a user's learner or mechanism keeps where no checkpoint would hold it."""

from functools import cached_property
from typing import Any

from alife.extensions.calling import Caller
from alife.extensions.fingerprints import Fingerprint, Hasher


class LooseState:
    """Detects changes to the attributes of a user's learner or mechanism since its `__init__`."""

    def __init__(self, instance: Any, caller: Caller) -> None:
        self._instance, self._caller = instance, caller
        self._at_first = self._fingerprints()

    def check(self) -> None:
        """Raise an error if a user's learner or mechanism has changed one of its own attributes.

        No checkpoint holds such attributes, so a resumed world would lose the change.
        """
        now = self._fingerprints()
        for name in now | self._at_first:
            if now.get(name) != self._at_first.get(name):
                raise self._caller.error(
                    f"it has changed `self.{name}`, which no checkpoint holds, so a resumed or "
                    f'copied world would go another way. Declare it: shared = {{"{name}": '
                    f'alife.State()}}. If it changes no result, write: caches = ["{name}"].'
                )

    def _fingerprints(self) -> dict[str, Fingerprint]:
        """Hash each attribute of a user's learner or mechanism, so that a change can be detected.

        Caches are left out. Attributes of its class are included, since `self.name` reads those
        too.
        """
        kind, values = type(self._instance), dict[str, Any]()
        for owner in reversed(kind.__mro__):
            if owner.__module__.partition(".")[0] not in ("alife", "builtins"):
                values |= vars(owner)
        caches = [name for name, value in values.items() if isinstance(value, cached_property)]
        values |= vars(self._instance)
        ignored = {*caches, *kind.caches}
        kept = {n: v for n, v in values.items() if n not in ignored and not n.startswith("__")}
        return {name: Hasher(name, value).fingerprint for name, value in kept.items()}
