"""What a world's mechanisms add to it, by the names that scenarios and learners use."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple


class Addition(NamedTuple):
    mechanism: int  # its place in the scenario's list
    name: str  # as that declares it


class Additions(NamedTuple):
    senses: Mapping[str, Addition] = {}
    actions: Mapping[str, Addition] = {}
    heeded: tuple[str, ...] = ()  # the features that reflexes go by


def by_name(
    labels: Sequence[str], names: Iterable[Iterable[str]], taken: Collection[str] = ()
) -> dict[str, Addition]:
    """`names` has each mechanism's. One that is not its alone gets its label first: `flu.sick`."""
    every = [Addition(index, name) for index, own in enumerate(names) for name in own]
    n_users = Counter([*taken, *(each.name for each in every)])
    return {
        each.name if n_users[each.name] == 1 else f"{labels[each.mechanism]}.{each.name}": each
        for each in every
    }
