"""List a world's substances, and the conversions by which cells turn one into another."""

from typing import NamedTuple

from alife.organisms.roles.declarations import RoleDeclarations
from alife.organisms.roles.keys import Chain, SubstanceKeys
from alife.organisms.roles.table import GLAND


class Conversion(NamedTuple):
    """A conversion is what the cells of one role, or the glands of one kind, do to a substance."""

    name: str  # such as `root` or `gland 3`
    cell_types: list[int]
    takes: str
    gives: str | None
    rate: float  # for each cell
    energy: float  # for each unit


def substances_of(declared: RoleDeclarations) -> dict[str, SubstanceKeys]:
    """Return the keys of each of a world's substances, by name. Those of its chain come first."""
    if (chain := declared.chain) is None:
        return declared.substances
    keys = SubstanceKeys.model_construct(decay=chain.decay, leak=chain.leak, uptake=chain.uptake)
    return dict.fromkeys(chain.substances, keys) | declared.substances


def conversions_of(declared: RoleDeclarations) -> list[Conversion]:
    """Return a world's conversions in the order in which a body makes them, its chain's first."""
    table = declared.role_table
    found = _of_chain(declared.chain, table.cell_types.index((GLAND, 0))) if declared.chain else []
    for role in table.rows:
        if role.takes:
            types = [n for n, (name, _) in enumerate(table.cell_types) if name == role.name]
            found += [Conversion(role.name, types, role.takes, role.gives, role.rate, role.energy)]
    return found


def _of_chain(chain: Chain, first_type: int) -> list[Conversion]:
    names = chain.substances
    return [
        Conversion(
            name=f"{GLAND} {kind + 1}",
            cell_types=[first_type + kind],
            takes=names[kind],
            gives=names[kind + 1],
            rate=chain.rate,
            energy=chain.energy * chain.growth**kind * (kind >= chain.unpaid),
        )
        for kind in range(chain.length)
    ]
