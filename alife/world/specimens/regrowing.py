"""Work out the body that a specimen would have had with another genome.

A genome and a shape do not fix the roles. A cell keeps its role until a rule matches it, sees the
changes of the cells before it, and under some genomes never settles. So the roles also depend on
how the body gained and lost its cells, which a specimen does not record. This module finds such a
history that gives the drawn roles under the specimen's own genome, and repeats it under the other.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from random import Random
from textwrap import shorten

from alife.organisms.body.shape import NEIGHBOURS, Cell, read_shape, shape_text
from alife.organisms.genome.notation import ANY_ROLE, COUNTS, WITH, WITHOUT, genome_rules, parts_of
from alife.organisms.genome.tissues import Tissues
from alife.scenario.keys.scenario import Scenario
from alife.terms import MIN_BODY, PLAIN
from alife.world.specimens.specimen import Specimen

Tissue = tuple[int, int]  # a role and its kind
Spot = tuple[int, int]  # a row and a column
Body = tuple[Spot, ...]  # oldest cell first
History = tuple[Body, ...]  # the body, each time that its genome was applied
EFFORT = 100_000  # the most histories to try, times the square of the number of cells


class Regrowth:
    """A regrowth infers how a specimen's body grew, to repeat that growth with other genomes."""

    def __init__(self, specimen: Specimen, world: Scenario) -> None:
        tissues = (world.organisms and world.organisms.tissues) or Tissues()
        self._specimen, self._rounds = specimen, tissues.rounds
        self._drawn = {cell[:2]: cell[2:] for cell in read_shape(specimen.body)}
        self._made = _tissues_made_by(specimen.genome)
        self._pasts = self._likeliest_pasts()

    def with_genome(self, genome: str | list[str]) -> Specimen:
        """Return a copy of the specimen with this genome, and the roles it would have grown."""
        edited = self._specimen.changed(genome=genome)
        if edited.genome == self._specimen.genome:
            return self._specimen
        lookup, lost = _lookup(edited.genome), self._made - _tissues_made_by(edited.genome)
        grow, cells = cache(partial(self._grow, lookup)), []
        for spot, (history, old) in self._pasts.items():
            new, drawn = grow(history)[spot], self._drawn[spot]
            # A cell that no history explains stays as drawn, unless the edit touches it.
            cells.append(Cell(*spot, *(new if new != old or drawn in lost else drawn)))
        return edited.changed(body=shape_text(cells), note=note_of_edit(self._specimen))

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

    def _grow(self, lookup: Callable[[int], Tissue | None], history: History) -> dict[Spot, Tissue]:
        """Return the role, and kind of mouth or shell, that a genome gives each cell of a body.

        `history` lists the shapes that the body had as it grew. The genome's rules are applied to
        each in turn, as in `alife.laws.develop`.
        """
        # A tissue that its own genome cannot make was handed down, so the cell begins with it.
        tissues = defaultdict(lambda: (PLAIN, 0), self._drawn)
        tissues.update({spot: (PLAIN, 0) for spot, own in tissues.items() if own in self._made})
        for cells in history:
            body = set(cells)
            own = [body & _beside(cell) for cell in cells]
            for _ in range(self._rounds):
                before = tissues.copy()
                for cell, others in zip(cells, own, strict=True):
                    roles = sum({1 << tissues[other][0] for other in others})
                    case = 1 << COUNTS + len(others) | roles << WITH | (roles ^ ANY_ROLE) << WITHOUT
                    tissues[cell] = lookup(case | 1 << tissues[cell][0]) or tissues[cell]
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


def _lookup(genome: str | None) -> Callable[[int], Tissue | None]:
    """Return a function that gives a body cell its role, by the first rule of a genome to match.

    The function takes bits that describe the cell's present role and its neighbours. It returns the
    new role and its kind, such as the kind of a mouth, or None if no rule matches.
    """
    rules = genome_rules(genome or "")
    return cache(lambda case: next((parts_of(r)[4:] for r in rules if r & case == case), None))


def _tissues_made_by(genome: str | None) -> set[Tissue]:
    """Return each (role, kind) that a genome's rules can give a cell, such as (mouth, 2)."""
    return {parts_of(rule)[4:] for rule in genome_rules(genome or "")}
