"""What the kernels of tissues work on, beyond the table of organisms."""

from typing import NamedTuple

from alife.jit.compiled import count_bits, i64, inlined, u64, view
from alife.organisms.state import record_type
from alife.terms import LEAF, MOUTH, PLAIN, SHELL, Array, Record

KIND_SHIFT = 3  # a cell holds its role, and above that the kind of its mouth or shell
ROLE_BITS = (1 << KIND_SHIFT) - 1

# What a cell does. `bite` is what it gets from a bitten cell, besides that cell's energy.
WORK = record_type(
    ("light", "f8"),
    ("grazing", "f8"),
    ("thrust", "f8"),
    ("bite", "f8"),
    ("role", "i4"),
    ("kind", "i4"),
)


class Anatomy(NamedTuple):
    roles: Array  # uint8[cell]: that of whichever body has it
    work: Array  # WORK[role with its kind]
    rules: Array  # the pool of genomes
    firsts: Array


class Biting(NamedTuple):
    prey_gap: int
    prey_below: int
    prey_above: int
    kin: int
    cracking: float
    fitting: float


@view
def rules_of(anatomy: Anatomy, organism: Record) -> Array:
    return anatomy.rules[anatomy.firsts[organism.genome] : anatomy.firsts[organism.genome + 1]]


# These are written with & and |, since no branch among them could be predicted.


@inlined
def is_spared(hunter: Record, victim: Record, biting: Biting) -> bool:
    """Kin go by scent even for a clan, which would starve once one lineage had filled the world."""
    is_kin = i64(count_bits(u64(hunter.scent ^ victim.scent))) <= biting.kin
    return (biting.prey_gap == 0) | is_kin & (hunter.spares_kin | (hunter.level <= victim.level))


@inlined
def is_in_range(role: int, gap: int, biting: Biting) -> bool:
    """Whether a cell of this role bites any cell of a body that is `gap` levels lower."""
    by_mouth = (role == MOUTH) & (-biting.prey_above <= gap) & (gap <= biting.prey_below)
    return by_mouth | (role == PLAIN) & (gap >= 1) & (gap <= biting.prey_gap)


@inlined
def bite_chance(
    hunter: Record, tooth: Record, victim: Record, flesh: Record, biting: Biting
) -> float:
    """`tooth` and `flesh` are the WORK of the two cells that meet."""
    is_mouth, is_shell, fits = tooth.role == MOUTH, flesh.role == SHELL, tooth.kind == flesh.kind
    is_rooted = (flesh.role == LEAF) | is_shell & (victim.speed == 0)
    is_tried = is_mouth & is_rooted | is_in_range(tooth.role, hunter.level - victim.level, biting)
    through_shell = biting.fitting * fits + biting.cracking * (not fits)
    chance = through_shell * (is_shell & is_mouth) + (not is_shell)
    return chance * (is_tried & (not is_spared(hunter, victim, biting)))
