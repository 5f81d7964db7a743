"""Name the senses and actions that mechanisms add, so that no two in a world share a name."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple


class Addition(NamedTuple):
    """Identifies a sense, action or other named thing that belongs to one mechanism."""

    mechanism: int  # its place in the scenario's list
    name: str  # as that mechanism declares it


class Additions(NamedTuple):
    """Holds the senses and actions of all of a world's mechanisms, by their names in that world."""

    senses: Mapping[str, Addition] = {}
    actions: Mapping[str, Addition] = {}
    heeded: tuple[str, ...] = ()  # the features that reflexes go by


def unique_names(
    labels: Sequence[str], names: Iterable[Iterable[str]], taken: Collection[str] = ()
) -> dict[str, Addition]:
    """Name the senses, actions or the like of a world's mechanisms so that no two names clash.

    Return an Addition for each, by its unique name. `labels` has each mechanism's label, and
    `names` has the names that each declares. A name that two mechanisms use, or that is already
    `taken`, gets the mechanism's label in front, as in `flu.sick`.
    """
    every = [Addition(index, name) for index, own in enumerate(names) for name in own]
    n_users = Counter([*taken, *(each.name for each in every)])
    return {
        each.name if n_users[each.name] == 1 else f"{labels[each.mechanism]}.{each.name}": each
        for each in every
    }
