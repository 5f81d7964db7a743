"""Work out the body that a specimen would have had with another genome.

A genome and a shape do not fix the roles. A cell keeps its role until a rule matches it, sees the
changes of the cells before it, and under some genomes never settles. So the roles also depend on
how the body gained and lost its cells, which a specimen does not record. This module finds such a
history that gives the drawn roles under the specimen's own genome, and repeats it under the other.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from random import Random
from textwrap import shorten

from alife.organisms.body.shape import NEIGHBOURS, Cell, shape_text
from alife.organisms.genome.notation import OF_GROWTH, Rule, read_genome
from alife.organisms.genome.tissues import Tissues
from alife.organisms.roles.table import PLAIN
from alife.scenario.keys.scenario import Scenario
from alife.terms import MIN_BODY
from alife.world.specimens.specimen import Specimen, body_and_roles

Tissue = tuple[str, int]  # a role and its kind
Lookup = Callable[[str, int, frozenset[str]], list[Rule]]
Spot = tuple[int, int]  # a row and a column
Body = tuple[Spot, ...]  # oldest cell first
History = tuple[Body, ...]  # the body, each time that its genome was applied
EFFORT = 100_000  # the most histories to try, times the square of the number of cells


class Regrowth:
    """A regrowth infers how a specimen's body grew, to repeat that growth with other genomes."""

    def __init__(self, specimen: Specimen, world: Scenario) -> None:
        tissues = (world.organisms and world.organisms.tissues) or Tissues()
        self._specimen, self._rounds = specimen, tissues.rounds
        # An edit can name any role of the world, if the specimen could live there.
        self.home = specimen if specimen.lacking_in(tissues.role_table) else tissues
        self._drawn = {cell[:2]: cell[2:] for cell in specimen.cells}
        self._made = _tissues_made_by(specimen.genome)
        self._pasts = self._likeliest_pasts()

    def with_genome(self, genome: str | list[str]) -> Specimen:
        """Return a copy of the specimen with this genome, and the roles it would have grown."""
        home = self.home
        everything = home.declarations_of(home.role_table.names)
        body = shape_text(self._specimen.cells, home.role_table)
        edited = self._specimen.changed(genome=genome, body=body, **everything)
        if edited.genome == self._specimen.genome:
            return self._specimen
        lookup, lost = _lookup(edited.genome), self._made - _tissues_made_by(edited.genome)
        grow, cells = cache(partial(self._grow, lookup)), []
        for spot, (history, old) in self._pasts.items():
            new, drawn = grow(history)[spot], self._drawn[spot]
            # A cell that no history explains stays as drawn, unless the edit touches it.
            cells.append(Cell(*spot, *(new if new != old or drawn in lost else drawn)))
        keys = body_and_roles(cells, edited.genome, home)
        return edited.changed(note=note_of_edit(self._specimen), **keys)

    def _likeliest_pasts(self) -> dict[Spot, tuple[History, Tissue]]:
        """Guess how a specimen's body grew, by trying histories of growth under its own genome.

        Return, for each cell, a history and the role and kind that it gives the cell. One history
        often reproduces every cell of the specimen. If none does, each cell gets the history with
        the fewest wrong cells among those that get that cell right.
        """
        lookup, tried = _lookup(self._specimen.genome), []
        for history in _histories(tuple(self._drawn)):
            tried.append((history, grown := self._grow(lookup, history)))
            if grown == self._drawn:
                break
        tried.sort(key=lambda each: len(each[1].items() - self._drawn.items()))
        pasts = {}
        for spot, drawn in self._drawn.items():
            history, grown = next((each for each in tried if each[1][spot] == drawn), tried[0])
            pasts[spot] = history, grown[spot]
        return pasts

    def _grow(self, lookup: Lookup, history: History) -> dict[Spot, Tissue]:
        """Return the role and the kind that a genome gives each cell of a body.

        `history` lists the shapes that the body had as it grew. The genome's rules are applied to
        each in turn, as in `alife.laws.develop`.
        """
        # A tissue that its own genome cannot make was handed down, so the cell begins with it.
        tissues = defaultdict(lambda: (PLAIN, 0), self._drawn)
        tissues.update({spot: (PLAIN, 0) for spot, own in tissues.items() if own in self._made})
        for cells in history:
            body = set(cells)
            own = [body & _beside(cell) for cell in cells]
            counts = Counter(tissues[cell] for cell in cells)
            for _ in range(self._rounds):
                before = tissues.copy()
                for cell, others in zip(cells, own, strict=True):
                    old, roles = tissues[cell], frozenset(tissues[other][0] for other in others)
                    counts[old] -= 1
                    rules = (r for r in lookup(old[0], len(others), roles) if r.has_room(counts))
                    tissues[cell] = next(((rule.action, rule.kind) for rule in rules), old)
                    counts[tissues[cell]] += 1
                if tissues == before:
                    break
        return {spot: tissues[spot] for spot in self._drawn}


def note_of_edit(original: Specimen) -> str:
    """Return the note for an edited copy of a specimen, which says where the copy came from.

    It reads "Edited from NAME (the first sentence of the original's note)." The part in brackets is
    left out if the original has no note.
    """
    origin = shorten(original.note.partition(". ")[0].removesuffix("."), 300)
    return f"Edited from {original.name}{f' ({origin})' if origin else ''}."


def _histories(shape: Body) -> Iterator[History]:
    """Yield ways in which a body could have grown to this shape, each as a series of shapes.

    In the first way, the body appears all at once. In the rest it grows cell by cell, at random.
    """
    yield (shape,)
    chance = Random(0)
    outside = sorted({other for cell in shape for other in _beside(cell)} - {*shape})
    for _ in range(EFFORT // len(shape) ** 2):
        # It may have had more cells, which were bitten off or left with an offspring.
        room = {*shape, *chance.sample(outside, chance.randrange(len(outside) // 2))}
        order, rim = [], {chance.choice(shape)}
        while rim:
            order.append(cell := chance.choice(sorted(rim)))
            room.remove(cell)
            rim = (rim | _beside(cell)) & room
        growth = [order[:n] for n in range(chance.randint(MIN_BODY, len(order)), len(order) + 1)]
        grown = [[cell for cell in order if cell in shape]] * chance.randint(1, 2)
        yield tuple(map(tuple, growth + grown))


@cache
def _beside(spot: Spot) -> frozenset[Spot]:
    """Return the (row, column) of each of a cell's six neighbours."""
    return frozenset((spot[0] + down, spot[1] + right) for down, right in NEIGHBOURS)


def _lookup(genome: str | None) -> Lookup:
    """Return a function that lists the rules of a genome which would give a body cell a role.

    The function takes the cell's role, its number of own neighbours, and the set of their roles.
    """
    rules = [rule for rule in read_genome(genome or "") if rule.action not in OF_GROWTH]
    return cache(lambda *case: [rule for rule in rules if rule.fits(*case)])


def _tissues_made_by(genome: str | None) -> set[Tissue]:
    """Return each (role, kind) that a genome's rules can give a cell, such as ("mouth", 2)."""
    return {(rule.action, rule.kind) for rule in read_genome(genome or "")}
