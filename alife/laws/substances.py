"""Keep a world's substances: what lies on the ground, what each body holds, and their books.

`alife.laws.convert` has the kernels that move them.
"""

import numpy as np

from alife.jit.structs import Struct, array, constant, enlarged, link, record_type
from alife.laws.state import WorldState
from alife.organisms.genome.tissues import Tissues
from alife.organisms.roles.chemistry import conversions_of, substances_of
from alife.store.archive import by_field, fill
from alife.terms import SUBSTANCE_FLOWS, Array, Arrays

NOTHING = -1  # in place of the substance that a conversion gives

_RATES = ("inflow", "decay", "leak", "uptake")
SUBSTANCE = record_type(*((name, "f8") for name in _RATES))
CONVERSION = record_type(("takes", "i8"), ("gives", "i8"), ("rate", "f8"), ("energy", "f8"))
BOOKS = record_type(*((name, "f8") for name in SUBSTANCE_FLOWS))  # totals since step 0
# What is kept of each organism besides the substances that it holds.
METABOLISM = record_type(
    ("intake", "f8"),  # the energy from light, grazing and biting that has brought it substance
    ("earned", "f8"),  # the energy that it has had from conversions
    ("at_work", "u8"),  # a bit for each conversion
)


class Substances(Struct):
    """This Struct holds a world's substances, and the conversions that its cells can make.

    `names` and `conversion_names` give the order of the arrays that have a place for each.
    """

    world: WorldState = link()
    has_chain: bool = constant(bool)  # if so, all food brings a body the first substance
    rates: Array = array(SUBSTANCE)  # [substance]
    conversions: Array = array(CONVERSION)
    conversion_of: Array = array(np.uint8)  # [cell type]: its conversion, or one past the last
    books: Array = array(BOOKS)  # [substance]
    ground: Array = array(np.float64, 2)  # [tile, substance]
    # [tile, substance]: the species that leaked a random part of what lies there, or 0 for none.
    sources: Array = array(np.int32, 2)
    held: Array = array(np.float64, 2)  # [slot, substance]
    lately: Array = array(np.float64, 2)  # [slot, conversion]: a running mean of what it converts
    metabolisms: Array = array(METABOLISM)  # [slot]

    def __init__(self, world: WorldState, tissues: Tissues) -> None:
        self.world, self.has_chain = world, bool(tissues.chain)
        declared = substances_of(tissues)
        self.names = list(declared)
        self.conversion_names = [each.name for each in conversions_of(tissues)]
        self.ground = np.outer(world.tiles.area, [each.start for each in declared.values()])
        self.sources = np.zeros(self.ground.shape, np.int32)
        self.books = np.zeros(len(declared), BOOKS)
        self.books["flowed_in"] = self.ground.sum(axis=0)
        self.held, self.lately = (
            np.zeros((0, len(declared))),
            np.zeros((0, len(self.conversion_names))),
        )
        self.metabolisms = np.zeros(0, METABOLISM)
        self.follow(tissues)

    def follow(self, tissues: Tissues) -> None:
        """Read the rates of each substance and each conversion from `organisms.tissues`."""
        rates = [tuple(getattr(e, key) for key in _RATES) for e in substances_of(tissues).values()]
        self.rates, listed = np.array(rates, SUBSTANCE), conversions_of(tissues)
        places: dict[str | None, int] = {name: n for n, name in enumerate(self.names)}
        rows = [(places[e.takes], places.get(e.gives, NOTHING), e.rate, e.energy) for e in listed]
        self.conversions = np.array(rows, CONVERSION)
        self.conversion_of = np.full(self.world.laws.work.size, len(listed), np.uint8)
        for index, each in enumerate(listed):
            self.conversion_of[each.cell_types] = index
        if tissues.neutral:
            self.conversion_of[:] = self.conversion_of[0]

    def make_room(self) -> None:
        """Enlarge the arrays that have a row for each organism, to fit the table of organisms."""
        if len(self.held) < (n_slots := len(self.world.population.table)):
            for name in ("held", "lately", "metabolisms"):
                setattr(self, name, enlarged(getattr(self, name), n_slots))

    def at_work(self, slots: Array) -> Array:
        """Return which conversions are at work in some organisms, as [organism, conversion]."""
        bits = np.arange(len(self.conversions), dtype=np.uint64)
        return (self.metabolisms["at_work"][slots, None] >> bits & np.uint64(1)).astype(np.bool_)

    def on_cells(self, rocks: Array, which: int | slice = slice(None)) -> Array:
        """Return each tile's amount of each substance for a cell, as [substance, row, column].

        If `which` is the place of one substance, return only that one, as [row, column].
        """
        tiles = self.world.tiles
        tiles.follow(rocks)
        return (self.ground.T / np.maximum(tiles.area, 1))[which][..., tiles.of_cells] * ~rocks

    def arrays(self) -> Arrays:
        return self._of_the_ground() | self._of_bodies(self.world.population.slots)

    def restore(self, arrays: Arrays) -> None:
        self.make_room()
        fill(self._of_the_ground() | self._of_bodies(slice(self.world.population.n)), arrays)

    def _of_the_ground(self) -> Arrays:
        stocks = {"substances/ground": self.ground, "substances/sources": self.sources}
        return stocks | by_field("substances/books", self.books)

    def _of_bodies(self, slots: Array | slice) -> Arrays:
        stores = {"organisms/held": self.held[slots], "organisms/lately": self.lately[slots]}
        return stores | by_field("organisms", self.metabolisms[slots])
