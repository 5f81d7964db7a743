"""Who can bite whom. It is written with & and |, since no branch here could be predicted."""

from alife.jit.compiled import count_bits, i64, inlined, u64
from alife.laws.constants import N_CELL_TYPES, N_GAPS, NO_GAP, Laws
from alife.terms import PLAIN, Record


@inlined
def is_spared(laws: Laws, hunter: Record, victim: Record) -> bool:
    """Say whether a hunter leaves a victim alone as kin. With no genomes, kin are one lineage."""
    smells_alike = i64(count_bits(u64(hunter.scent ^ victim.scent))) <= laws.kin
    is_kin = smells_alike & (
        (hunter.scent | victim.scent != 0) | (hunter.lineage == victim.lineage)
    )
    return is_kin & (hunter.spares_kin | (hunter.level <= victim.level))


@inlined
def bite_chance(laws: Laws, hunter: Record, tooth: int, victim: Record, flesh: int) -> float:
    """Return the chance of a bite where two cells meet. Each is given by its role and kind."""
    pair = (i64(tooth) * N_CELL_TYPES + i64(flesh)) * 2 + (victim.speed > 0)
    place = (pair * N_GAPS + NO_GAP + i64(hunter.level) - i64(victim.level)) * (
        not is_spared(laws, hunter, victim)
    )
    return laws.bites[u64(place)]  # the first of them is 0


@inlined
def is_predator(laws: Laws, other: Record, organism: Record) -> bool:
    """Say whether another can move, and could bite a plain cell of this one."""
    return (other.speed > 0) & (bite_chance(laws, other, other.tooth, organism, PLAIN) > 0)
