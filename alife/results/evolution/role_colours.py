"""Give each role one colour in all the figures of a batch, whose variants may differ in roles."""

from collections.abc import Iterable

from alife.organisms.roles.table import SPARE_COLOURS, RoleTable
from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant, all_roles
from alife.world.pictures import palette


def role_colours(reader: Reader, shown: Iterable[StoredVariant] | None = None) -> dict[str, str]:
    """Return the colour of each role of a batch by name, or of each role of some of its variants.

    A role has the colour that the first variant with it gives it. If that was not the user's
    choice and another role has it already, the role gets a free one.
    """
    declared = [entry.tissues for entry in reader.entries if entry.has_tissues]
    chosen = {n: e.colour for own in declared[::-1] for n, e in own.roles.items() if e.colour}
    wanted = all_roles(reader.entries)
    colours = {name: each for name, each in wanted.items() if each not in SPARE_COLOURS} | chosen
    for name in dict.fromkeys(name for own in declared for name in own.roles):
        if name not in colours:
            free = [e for e in (wanted[name], *SPARE_COLOURS) if e not in colours.values()]
            colours[name] = free[0] if free else palette.farthest_from(colours.values())
    return {name: colours[name] for name in (wanted if shown is None else all_roles(shown))}


def recoloured(table: RoleTable, colours: dict[str, str]) -> RoleTable:
    """Return a table of roles in which those that are named in `colours` have those colours."""
    return RoleTable(tuple(e._replace(colour=colours.get(e.name, e.colour)) for e in table.rows))
