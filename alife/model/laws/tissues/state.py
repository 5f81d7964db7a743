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


@inlined
def is_spared(hunter: Record, victim: Record, biting: Biting) -> bool:
    """Kin go by scent even for a clan, which would starve once one lineage had filled the world."""
    is_kin = i64(count_bits(u64(hunter.scent ^ victim.scent))) <= biting.kin
    return biting.prey_gap == 0 or (is_kin and (hunter.spares_kin or hunter.level <= victim.level))


@inlined
def is_in_range(role: int, gap: int, biting: Biting) -> bool:
    """Whether a cell of this role bites any cell of a body that is `gap` levels lower."""
    if role == MOUTH:
        return -biting.prey_above <= gap <= biting.prey_below
    return role == PLAIN and 1 <= gap <= biting.prey_gap


@inlined
def bite_chance(
    hunter: Record, tooth: Record, victim: Record, flesh: Record, biting: Biting
) -> float:
    """`tooth` and `flesh` are the WORK of the two cells that meet."""
    if is_spared(hunter, victim, biting):
        return 0.0
    is_rooted = flesh.role == LEAF or (flesh.role == SHELL and victim.speed == 0)
    if not (tooth.role == MOUTH and is_rooted) and not is_in_range(
        tooth.role, hunter.level - victim.level, biting
    ):
        return 0.0
    if flesh.role != SHELL:
        return 1.0
    return (biting.fitting if tooth.kind == flesh.kind else biting.cracking) * (tooth.role == MOUTH)
