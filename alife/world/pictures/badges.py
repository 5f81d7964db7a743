"""Label and colour the marks that show glands' kinds and conversions, in figures and the page."""

from collections.abc import Mapping
from typing import NamedTuple

from alife.organisms.body.shape import Cell
from alife.organisms.roles.table import GLAND, RoleTable
from alife.world.pictures import palette


class Badge(NamedTuple):
    """A badge is a small box that stands for one conversion, and shows how common it is."""

    name: str  # such as `root` or `gland 3`
    label: str  # the same, but a gland has only its kind
    share: float  # of the bodies, in which it is at work
    fill: str
    ink: str  # of its label


def badges(shares: Mapping[str, float], table: RoleTable) -> list[Badge]:
    """Return a badge for each conversion, given the share of bodies in which it is at work.

    A badge has its role's colour if all have it at work, and is white if none has.
    """
    found = []
    for name, share in shares.items():
        role, _, kind = name.partition(" ")
        fill = palette.between(palette.PAPER, table[role].colour, share)
        ink = palette.legible_on(fill) if share >= 0.05 else palette.FAINT_TEXT
        found.append(Badge(name, kind or role, share, fill, ink))
    return found


def number_on(cell: Cell) -> str:
    """Return what is written on a cell of a body that is drawn large: a gland's kind, or ""."""
    return str(cell.kind + 1) if cell.role == GLAND else ""
