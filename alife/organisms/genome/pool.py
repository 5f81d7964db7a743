"""Store genomes end to end in a pool, so that an organism need only hold its genome's number."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from alife.organisms.genome.packing import genome_rules, genome_text, rule_text
from alife.organisms.genome.tissues import Tissues
from alife.organisms.genome.written import GenomeText, check_roles
from alife.organisms.roles.table import USUAL_ROLES, RoleTable
from alife.organisms.trait import OrganismRows, Trait
from alife.terms import Array, Arrays

N_GENOMES, N_RULES, LONGEST = range(3)  # in `Pool.used`


class Pool(NamedTuple):
    """A pool holds a world's genomes in arrays, with room at the end for kernels to add more.

    Genome `n` is `rules[firsts[n] : firsts[n + 1]]`.
    """

    rules: Array  # int64[rule]
    firsts: Array  # int64[genome + 1]
    used: Array  # int64[3]


def pool_of(lengths: ArrayLike, rules: ArrayLike, n_more: int = 0, n_more_rules: int = 0) -> Pool:
    """Return new arrays that store some genomes, given their lengths and their rules end to end.

    The arrays have room for twice what they would hold with `n_more` genomes and `n_more_rules`
    rules added.
    """
    n, n_rules = np.size(lengths), np.size(rules)
    pool = Pool(
        rules=np.zeros(2 * (n_rules + n_more_rules) + 4096, np.int64),
        firsts=np.zeros(2 * (n + n_more) + 1024, np.int64),
        used=np.array([n, n_rules, np.max(lengths, initial=0)], np.int64),
    )
    pool.rules[:n_rules], pool.firsts[1 : n + 1] = rules, np.cumsum(lengths)
    return pool


class Genome(Trait):
    """The organism's genome, with one rule to a line. It is None in a world without tissues."""

    name, key, Keys = "genome", "tissues", Tissues
    changing = (
        *(k for k in Tissues.model_fields if k not in ("genome", "roles", "substances", "chain")),
        *(f"roles.*.{key}" for key in ("light", "grazing", "thrust", "upkeep", "rate", "energy")),
        *(f"roles.*.{key}" for key in ("bites", "hard", "exposed")),
        *(f"substances.*.{key}" for key in ("inflow", "decay", "leak", "uptake")),
        *(f"chain.{k}" for k in ("energy", "growth", "unpaid", "rate", "decay", "leak", "uptake")),
    )
    dtype, is_text, is_renumbered, has_colouring = "i4", True, True, False
    in_logs = "The genome, with one rule to a line. It is null in a world without tissues."
    Given = Annotated[
        GenomeText | None,
        Field(
            description="The genome of the placed organisms. By default it is "
            "`organisms.tissues.genome`."
        ),
    ]

    absent = 0  # without tissues, everybody has the pool's first genome, which is empty

    def __init__(self) -> None:
        self.pool = pool_of([0], [])
        self.role_table: RoleTable = USUAL_ROLES
        self._texts: dict[int, str] = {}

    def follow(self, biology: Any) -> None:
        super().follow(biology)
        self.role_table = self.keys.role_table if self.keys else USUAL_ROLES

    @classmethod
    def check_placed(cls, place: Any, biology: Any) -> str | None:
        if place.genome and biology.tissues:
            check_roles(place.genome, biology.tissues.role_table)
        return super().check_placed(place, biology)

    def rules_of(self, value: int) -> tuple[int, ...]:
        first, end = self.pool.firsts[value : value + 2].tolist()
        return tuple(self.pool.rules[first:end].tolist())

    def start(self) -> int:
        return self.read(self.keys.genome)

    def shown(self, value: int) -> str | None:
        if self.keys is None:
            return None
        if value not in self._texts:
            self._texts[value] = genome_text(self.rules_of(value), self.role_table)
        return self._texts[value]

    def read(self, given: str) -> int:
        """Parse a genome's text, store it with the world's other genomes, and return its number."""
        rules = genome_rules(given, self.role_table)
        n, n_rules, longest = self.pool.used.tolist()
        if not self._has_room(1, len(rules)):
            self.pool = pool_of(*self._end_to_end(np.arange(n)), 1, len(rules))
        self.pool.rules[n_rules : n_rules + len(rules)] = rules
        self.pool.firsts[n + 1] = n_rules + len(rules)
        self.pool.used[:] = n + 1, n_rules + len(rules), max(longest, len(rules))
        return n

    def keep_only(self, values: Array) -> Array:
        """Drop every stored genome but those whose numbers are in `values`, and renumber.

        Return the new number for each of `values`.
        """
        kept, numbers = np.unique(values, return_inverse=True)
        self.pool = pool_of(*self._end_to_end(kept), 1, int(self.pool.used[LONGEST]))
        self._texts = {}
        return numbers

    def packed(self, rows: OrganismRows) -> Arrays:
        lengths, rules = self._end_to_end(rows.organisms[self.name])
        return {"lengths": lengths, "rules": rules}

    def unpacked(self, packed: Arrays) -> Arrays:
        import pyarrow as pa  # slow to import, and only a log needs it
        import pyarrow.compute as pc

        coded = pa.array(packed["rules"]).dictionary_encode()
        distinct = coded.dictionary.to_pylist()
        texts = pa.array([rule_text(rule, self.role_table) for rule in distinct], pa.string())
        firsts = np.append(0, packed["lengths"].cumsum())
        lines = pa.ListArray.from_arrays(firsts, texts.take(coded.indices))
        return {self.name: pc.binary_join(lines, "\n")}

    def arrays(self, rows: OrganismRows) -> Arrays:
        if self.keys is None:
            return {}
        genomes, numbers = self._distinct(rows.organisms[self.name])
        return {
            "organisms/genome": numbers,
            "genomes/lengths": np.array([len(each) for each in genomes], np.int64),
            "genomes/rules": np.array([rule for each in genomes for rule in each], np.int64),
        }

    def restore(self, rows: OrganismRows, arrays: Arrays) -> None:
        if self.keys is None:
            rows.organisms[self.name] = self.absent
            return
        rules, lengths = arrays["genomes/rules"], arrays["genomes/lengths"]
        numbers = arrays["organisms/genome"]
        if np.any(lengths < 0) or lengths.sum() != len(rules) or np.any(numbers < 0):
            raise ValueError("genomes")
        # Through text, which refuses a rule that a kernel could not follow.
        text = genome_text(rules.tolist(), self.role_table)
        self.pool = pool_of(lengths, genome_rules(text, self.role_table))
        rows.organisms[self.name] = np.arange(len(lengths))[numbers]

    def _has_room(self, n: int, n_rules: int) -> bool:
        used, pool = self.pool.used, self.pool
        return used[N_GENOMES] + n < len(pool.firsts) and used[N_RULES] + n_rules <= len(pool.rules)

    def _end_to_end(self, values: Array) -> tuple[Array, Array]:
        """Return the lengths of the genomes with these numbers, and all their rules end to end."""
        firsts = self.pool.firsts[values]
        lengths = self.pool.firsts[values + 1] - firsts
        shifts = (firsts - lengths.cumsum() + lengths).repeat(lengths)
        return lengths, self.pool.rules[np.arange(len(shifts)) + shifts]

    def _distinct(self, values: Array) -> tuple[list[tuple[int, ...]], Array]:
        """Return the distinct genomes that some genome numbers stand for, and an index for each.

        The indices say which distinct genome each number stands for. Each genome is a tuple of
        rules, and they are listed in order of first appearance.
        """
        old, firsts, indices = np.unique(values, return_index=True, return_inverse=True)
        numbers: dict[tuple[int, ...], int] = {}
        new = np.empty(len(old), np.int32)
        for index in firsts.argsort().tolist():
            new[index] = numbers.setdefault(self.rules_of(int(old[index])), len(numbers))
        return list(numbers), new[indices]
