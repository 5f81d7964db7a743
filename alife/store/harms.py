"""What can be wrong with a run folder, and how it is said."""

from collections.abc import Sequence
from typing import NamedTuple

from alife.files.disk import DamageError
from alife.store.layout import Layout, is_state, table_of

MAX_SHOWN = 8


class Harm(NamedTuple):
    run: str | None  # None for a file of no run's
    name: str  # of the file
    problem: str  # the end of a sentence
    is_stray: bool = False  # it has no place here, so nothing need be done again

    def __str__(self) -> str:
        table = [] if is_state(self.name) else [f"table {table_of(self.name)}"]
        where = ", ".join([*table, *([f"run {self.run}"] if self.run else [])])
        return f"{where}: {self.name} {self.problem}"


def refusal(layout: Layout, harms: Sequence[Harm]) -> DamageError:
    lines = [*map(str, harms[:MAX_SHOWN])]
    if len(harms) > MAX_SHOWN:
        lines.append(f"and {len(harms) - MAX_SHOWN:,} more")
    listed = "".join(f"\n  {line}" for line in lines)
    return DamageError(f"{layout.root} is damaged:{listed}\nMend it with: {layout.command}")
