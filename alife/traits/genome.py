"""A genome: a list of rules of any length. Each is stored once, and organisms hold its number."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from alife.rules.genome import genome_rules, genome_text
from alife.terms import PLACED, Array, Arrays
from alife.traits.tissue_keys import GenomeText, Tissues
from alife.traits.trait import Lots, Rows, Trait

N_GENOMES, N_RULES, LONGEST = range(3)  # in `Pool.used`


class Pool(NamedTuple):
    """Genome `n` is `rules[firsts[n] : firsts[n + 1]]`. Kernels add to the end."""

    rules: Array  # int32[rule]
    firsts: Array  # int64[genome + 1]
    used: Array  # int64[3]


def pool_of(genomes: Sequence[Sequence[int]], n_more: int = 0, n_more_rules: int = 0) -> Pool:
    """With room for that many more, and for as many again as it holds."""
    lengths = [len(each) for each in genomes]
    n, n_rules = len(genomes), sum(lengths)
    rules = np.zeros(2 * (n_rules + n_more_rules) + 4096, np.int32)
    firsts = np.zeros(2 * (n + n_more) + 1024, np.int64)
    rules[:n_rules], firsts[1 : n + 1] = [r for each in genomes for r in each], np.cumsum(lengths)
    return Pool(rules, firsts, np.array([n, n_rules, max(lengths, default=0)]))


class Genome(Trait):
    """Its rules, one to a line. None in a world without tissues."""

    name, key, Keys = "genome", "tissues", Tissues
    changing = tuple(key for key in Tissues.model_fields if key != "genome")
    dtype, is_text, is_renumbered, has_colouring = "i4", True, True, False
    Given = Annotated[
        GenomeText | None, Field(description="With tissues. By default, the starting one.")
    ]

    breed: Callable[[Array, int, int], None]  # the kernel that the law set gives it

    def __init__(self) -> None:
        self.pool = pool_of([])
        self._texts: dict[int, str | None] = {self.absent: None}

    def rules_of(self, value: int) -> tuple[int, ...]:
        first, end = self.pool.firsts[value : value + 2].tolist()
        return tuple(self.pool.rules[first:end].tolist())

    def start(self) -> int:
        return self.read(self.keys.genome)

    def shown(self, value: int) -> str | None:
        if value not in self._texts:
            self._texts[value] = genome_text(self.rules_of(value))
        return self._texts[value]

    def read(self, given: str) -> int:
        rules = genome_rules(given)
        n, n_rules, longest = self.pool.used.tolist()
        if not self._has_room(1, len(rules)):
            self.pool = pool_of([*map(self.rules_of, range(n))], 1, len(rules))
        self.pool.rules[n_rules : n_rules + len(rules)] = rules
        self.pool.firsts[n + 1] = n_rules + len(rules)
        self.pool.used[:] = n + 1, n_rules + len(rules), max(longest, len(rules))
        return n

    @staticmethod
    def distance(one: Any, other: Any) -> float:
        """The rules that only one of them has."""
        return 0 if one == other else len(_as_set(one) ^ _as_set(other))

    def express(self, organisms: Array) -> None:
        organisms["speed"] = organisms["speed"] * organisms["thrust"] + 0.5

    def inherit(self, rows: Rows, first_newborn: int, lots: Lots) -> None:
        if self.keys is None:
            rows.organisms[self.name][first_newborn:] = self.absent
            return
        n = len(rows.organisms) - first_newborn
        n_rules = n * (max(self.pool.used[LONGEST], self.keys.genome.count("\n") + 1) + 1)
        if not self._has_room(n, n_rules):
            has_one = (rows.organisms["slot"] < first_newborn) | (
                rows.organisms["origin"] == PLACED
            )
            genomes, numbers = self._distinct(rows.organisms[self.name][has_one])
            self.pool, rows.organisms[self.name][has_one] = pool_of(genomes, n, n_rules), numbers
            self._texts = {self.absent: None}
        self.breed(rows.organisms, first_newborn, lots.key)

    def arrays(self, rows: Rows) -> Arrays:
        if self.keys is None:
            return {}
        genomes, numbers = self._distinct(rows.organisms[self.name])
        return {
            "organisms/genome": numbers,
            "genomes/lengths": np.array([len(each) for each in genomes], np.int64),
            "genomes/rules": np.array([rule for each in genomes for rule in each], np.int32),
        }

    def restore(self, rows: Rows, arrays: Arrays) -> None:
        if self.keys is None:
            rows.organisms[self.name] = self.absent
            return
        rules, lengths = arrays["genomes/rules"], arrays["genomes/lengths"]
        numbers = arrays["organisms/genome"]
        if np.any(lengths < 0) or lengths.sum() != len(rules) or np.any(numbers < 0):
            raise ValueError("genomes")
        genomes = np.split(rules, np.cumsum(lengths))[:-1]
        # Through text, which refuses a rule that a kernel could not follow.
        self.pool = pool_of([genome_rules(genome_text(each.tolist())) for each in genomes])
        rows.organisms[self.name] = np.arange(len(genomes))[numbers]

    def _has_room(self, n: int, n_rules: int) -> bool:
        used, pool = self.pool.used, self.pool
        return used[N_GENOMES] + n < len(pool.firsts) and used[N_RULES] + n_rules <= len(pool.rules)

    def _distinct(self, values: Array) -> tuple[list[tuple[int, ...]], Array]:
        """The genomes in order of their first bearer, and the new number of each value."""
        old, firsts, indices = np.unique(values, return_index=True, return_inverse=True)
        numbers: dict[tuple[int, ...], int] = {}
        new = np.empty(len(old), np.int32)
        for index in firsts.argsort().tolist():
            new[index] = numbers.setdefault(self.rules_of(int(old[index])), len(numbers))
        return list(numbers), new[indices]


@lru_cache(maxsize=4096)
def _as_set(text: str) -> frozenset[str]:
    return frozenset(text.splitlines())
