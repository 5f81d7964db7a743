"""Define `Rule`, a table of a cell's next state for all 512 arrangements of its 3 x 3 block."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from alife.errors import InputError
from alife.terms import Neighbourhood

N_ARRANGEMENTS = 512

Counts = tuple[frozenset[int], frozenset[int]]

# An arrangement's bits, from the highest, read the block like a page: NW N NE, W C E, SW S SE.
CENTRE = 0b000_010_000
NEIGHBOUR_BITS: dict[Neighbourhood, int] = {
    "von-neumann": 0b010_101_010,
    "triangular": 0b110_101_011,
    "moore": 0b111_101_111,
}


def n_neighbours(neighbourhood: Neighbourhood) -> int:
    return NEIGHBOUR_BITS[neighbourhood].bit_count()


def _is_table(states: Collection[int]) -> bool:
    try:
        return len(states) == N_ARRANGEMENTS and set(states) <= {0, 1}
    except TypeError:
        return False


@dataclass(frozen=True)
class Rule:
    """A rule gives a cell's next state, dead or live, for each arrangement of its 3 x 3 block.

    `table` has 512 bytes, each 0 (dead) or 1 (live). The bits of an index into it are, from the
    highest, the cells NW, N, NE, W, centre, E, SW, S and SE. `load_rule` makes a rule from text.
    """

    table: bytes

    def __post_init__(self) -> None:
        if not _is_table(self.table):
            raise InputError(f"a rule's table must be {N_ARRANGEMENTS} bytes, each 0 or 1.")
        if not isinstance(self.table, bytes):  # any other sequence
            object.__setattr__(self, "table", bytes(map(int, self.table)))

    @classmethod
    def counting(
        cls, birth: Collection[int], survival: Collection[int], neighbourhood: Neighbourhood
    ) -> "Rule":
        """Return the rule that depends only on the number of live neighbours.

        - `birth`: the counts at which a dead cell comes to life.
        - `survival`: the counts at which a live cell stays alive.
        - `neighbourhood`: `moore` (8 neighbours), `triangular` (6) or `von-neumann` (4).
        """
        bits = NEIGHBOUR_BITS[neighbourhood]
        birth, survival = set(birth), set(survival)  # `in` would search a Series's index
        return cls(
            bytes(
                (arrangement & bits).bit_count() in (survival if arrangement & CENTRE else birth)
                for arrangement in range(N_ARRANGEMENTS)
            )
        )

    def counts(self, neighbourhood: Neighbourhood) -> Counts | None:
        """Return the neighbour counts at which this Life-like rule gives birth, and survival.

        Return None if the rule depends on more than the number of live cells in `neighbourhood`.
        """
        return _counts(self, neighbourhood)

    def fits(self, neighbourhood: Neighbourhood) -> bool:
        """Say whether this Life-like rule ignores every cell outside the given neighbourhood."""
        bits = NEIGHBOUR_BITS[neighbourhood] | CENTRE
        return all(state == self.table[each & bits] for each, state in enumerate(self.table))


@lru_cache(maxsize=256)  # a growing field asks again each time that it grows
def _counts(rule: Rule, neighbourhood: Neighbourhood) -> Counts | None:
    bits = NEIGHBOUR_BITS[neighbourhood]
    live = [arrangement for arrangement, state in enumerate(rule.table) if state]
    birth = frozenset((each & bits).bit_count() for each in live if not each & CENTRE)
    survival = frozenset((each & bits).bit_count() for each in live if each & CENTRE)
    return (birth, survival) if Rule.counting(birth, survival, neighbourhood) == rule else None
