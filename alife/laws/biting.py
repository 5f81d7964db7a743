"""Decide who can bite whom.

The conditions use & and |, since the processor could not predict a branch here.
"""

from alife.jit.compiled import count_bits, i64, inlined, u64
from alife.laws.constants import N_GAPS, NO_GAP, Laws
from alife.terms import UNDEVELOPED, Record


@inlined
def is_spared(laws: Laws, hunter: Record, victim: Record) -> bool:
    """Say whether a hunter refrains from biting a victim because the two are kin.

    Kin have similar scents or, if neither has a scent, the same lineage. A hunter always spares kin
    of its own level or above, and lower ones too if it `spares_kin`.
    """
    smells_alike = i64(count_bits(u64(hunter.scent ^ victim.scent))) <= laws.kin
    is_kin = smells_alike & (
        (hunter.scent | victim.scent != 0) | (hunter.lineage == victim.lineage)
    )
    return is_kin & (hunter.spares_kin | (hunter.level <= victim.level))


@inlined
def bite_chance(laws: Laws, hunter: Record, tooth: int, victim: Record, flesh: int) -> float:
    """Return the chance that a hunter's cell bites the victim's cell that it runs into.

    `tooth` is the type of the hunter's cell, and `flesh` that of the victim's.
    """
    pair = (i64(tooth) * laws.work.size + i64(flesh)) * 2 + (victim.speed > 0)
    place = (1 + pair * N_GAPS + NO_GAP + i64(hunter.level) - i64(victim.level)) * (
        not is_spared(laws, hunter, victim)
    )
    return laws.bites[u64(place)]  # place 0, for spared kin, holds a chance of 0


@inlined
def is_predator(laws: Laws, other: Record, organism: Record) -> bool:
    """Say whether the organism `other` is a threat: it can move, and could bite `organism`.

    The bite is judged against a cell of the type that every cell is born with.
    """
    return (other.speed > 0) & (bite_chance(laws, other, other.tooth, organism, UNDEVELOPED) > 0)
