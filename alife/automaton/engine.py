"""Define `Automaton`, which holds a field of cells and its rules, and steps them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, get_args

import numpy as np

from alife.automaton.board import MARGIN, fill_border, pack, row_start, unpack
from alife.automaton.chance import BLOCK, add_noise, odds_of, sow, sow_block, sow_unevenly
from alife.automaton.geometry import Grid
from alife.automaton.rules.table import Rule
from alife.automaton.stepping import ZONE, step_zones
from alife.jit import threads
from alife.jit.compiled import helper, inlined, kernel, vectorised, widest_vectors
from alife.jit.draws import Clock, key_now, named, tick
from alife.jit.schedule import Call, Schedule, Sharing, Stage, in_parts
from alife.jit.structs import Struct, aligned_zeros, array, constant, counter, link
from alife.terms import Array, Neighbourhood

CELLS_PER_THREAD = 2_000_000  # the fewest that are worth a thread
CELLS_IN_A_PART = 500_000
CELLS_IN_A_CALL = 200_000_000  # some hundredths of a second, in which Ctrl-C is not heard
SPORES, NOISE, REGROWTH = named("spores"), named("noise"), named("regrowth")


class Zone(NamedTuple):
    """A zone is a range of the field's rows that share a Life-like rule and a rate of spores.

    `spores` is the chance, for each cell and step, that the cell is set live at random.
    """

    rows: range
    rule: Rule
    spores: float = 0.0


class Automaton(Struct):
    """An automaton steps a field of live and dead cells under Life-like rules.

    Each of its `zones` is a range of rows with a rule of its own, and together they must cover
    every row.
    """

    grid: Grid = constant(Grid)
    clock: Clock = link()
    n_parts: int = constant(int)  # stretches of rows, which threads can share
    boards: Array = array(np.uint64, 2)  # two for the generations, by turns, and one to work in
    current: int = counter()  # which of the first two is the field
    zones: Array = array(ZONE)
    has_even_spores: int = counter()
    odds: Array = array(np.uint64, 2)  # each cell's own chance of a spore, if has_odds
    has_odds: int = counter()
    noise: int = constant(int)
    regrowth: float = constant(float)  # the chance that a birth which a rule calls for happens
    fertile: Array = array(np.uint64)  # a board of the cells that are not rock, if any are
    overlays: Array = array(ZONE)  # rules that some cells have in place of their zone's
    masks: Array = array(np.uint64, 2)  # for each of those, a board of its cells

    def __init__(
        self,
        grid: Grid,
        neighbourhood: Neighbourhood,
        zones: Sequence[Zone],
        noise: int = 0,
        clock: Clock | None = None,
    ) -> None:
        self.grid, self.clock, self._neighbourhood = grid, clock or Clock(), neighbourhood
        self.n_parts = min(max(grid.height * grid.width // CELLS_IN_A_PART, 1), grid.height, 64)
        self.noise, self.regrowth = noise, 1.0
        self.boards = aligned_zeros((3, row_start(grid, grid.height + MARGIN)), np.uint64)
        self.odds, self.fertile = np.zeros((0, 64), np.uint64), np.zeros(0, np.uint64)
        self.set_zones(zones)
        self.overlay([])

    @property
    def cells(self) -> Array:
        """Return a copy of the automaton's cells as bool[row, column], true for the live ones."""
        return unpack(self.grid, self.boards[self.current])

    @cells.setter
    def cells(self, cells: Array) -> None:
        self.boards[self.current] = pack(self.grid, cells)
        self._clear_rocks()

    def set_zones(self, zones: Sequence[Zone]) -> None:
        self.zones = np.array([_as_record(zone, self._neighbourhood) for zone in zones], ZONE)
        self.has_even_spores = not self.has_odds and any(zone.spores for zone in zones)

    def set_spores(self, chances: Array) -> None:
        """Give each cell its own chance of a spore, which sets it live, in place of its row's.

        `chances` is float[row, column].
        """
        self.odds, self.has_odds, self.has_even_spores = odds_of(self.grid, chances), True, False

    def overlay(self, rules: Sequence[tuple[Array, Rule]]) -> None:
        """Give some areas of the field Life-like rules of their own, in place of their rows' rules.

        `rules` pairs each area, a bool[row, column] mask, with its rule.
        """
        zones = []
        for mask, rule in rules:
            rows = np.flatnonzero(mask.any(axis=1))
            zones.append(_as_record(Zone(range(rows[0], rows[-1] + 1), rule), self._neighbourhood))
        self.overlays = np.array(zones, ZONE)
        masks = np.array([pack(self.grid, mask) for mask, _ in rules], np.uint64)
        self.masks = masks.reshape(len(rules), self.boards.shape[1])

    def lay_rocks(self, rocks: Array) -> None:
        """Make rocks, which never live, of the cells that are true in a [row, column] array."""
        self.fertile = pack(self.grid, ~rocks) if rocks.any() else np.zeros(0, np.uint64)
        self._clear_rocks()

    def stages(self, phase: str) -> list[Stage]:
        """Return the calls that advance the automaton by one generation, grouped in stages.

        Spores and noise first change cells at random, and then the rules are applied.
        """
        n = self.n_parts
        sowing = in_parts(_sow_evenly, self, n, when=self.view_of("has_even_spores"))
        sowing += in_parts(_sow_by_odds, self, n, when=self.view_of("has_odds"))
        return [
            Stage(phase, sowing, Sharing.ANY),
            Stage(phase, [Call(_prepare, self)]),
            Stage(phase, in_parts(_apply_rules, self, n), Sharing.ANY),
            Stage(phase, [Call(_swap, self)]),
        ]

    def advance(self, n_steps: int = 1) -> None:
        """Run the automaton alone for some generations, outside any world's schedule."""
        n_cells = self.grid.height * self.grid.width
        n_each = max(CELLS_IN_A_CALL // max(n_cells, 10_000), 1)
        for n_left in range(n_steps, 0, -n_each):
            n_threads = threads.n_threads(n_cells, CELLS_PER_THREAD)
            self._own_schedule.run(min(n_left, n_each), n_threads)

    @cached_property
    def _own_schedule(self) -> Schedule:
        return Schedule([*self.stages("grow"), Stage("grow", [Call(tick, self.clock)])])

    def _clear_rocks(self) -> None:
        if self.fertile.size:
            self.boards[self.current] &= self.fertile


@inlined
def _rows_of(automaton: Automaton, part: int) -> tuple[int, int]:
    """Return the first row in one thread's share of the field, and the row after its last."""
    height, n = automaton.grid.height, automaton.n_parts
    return height * part // n, height * (part + 1) // n


@kernel
@vectorised
def _sow_evenly(automaton: Automaton, part: int) -> None:
    """Let spores set cells live in one share of the field's rows, each row with its own chance."""
    widest_vectors()
    (first, end), key = _rows_of(automaton, part), key_now(automaton.clock, SPORES)
    sow(automaton.grid, automaton.boards[automaton.current], automaton.zones, key, first, end)


@kernel
@vectorised
def _sow_by_odds(automaton: Automaton, part: int) -> None:
    """Let spores set cells live in one share of the field's rows, each cell with its own chance."""
    widest_vectors()
    (first, end), key = _rows_of(automaton, part), key_now(automaton.clock, SPORES)
    board = automaton.boards[automaton.current]
    sow_unevenly(automaton.grid, board, automaton.odds, key, first, end)


@inlined
def _keep_off_rocks(board: Array, fertile: Array, first: int, end: int) -> None:
    for word in range(first, end if fertile.size else first):
        board[word] &= fertile[word]


@kernel
def _prepare(automaton: Automaton) -> None:
    """Get the field ready for the automaton's rules to be applied to it.

    This sets random cells live or dead as noise, and kills any live cell on a rock. It then fills
    the field's border with copies of the cells that lie beyond each edge.
    """
    board = automaton.boards[automaton.current]
    add_noise(automaton.grid, board, automaton.noise, key_now(automaton.clock, NOISE))
    _keep_off_rocks(board, automaton.fertile, 0, board.size)
    fill_border(automaton.grid, board)


@helper
def _thin_births(automaton: Automaton, board: Array, out: Array, first: int, end: int) -> None:
    """Cancel at random some of the births in the automaton's next generation, which is in `out`.

    Each birth is kept with the chance `automaton.regrowth`.
    """
    allowed, key = automaton.boards[2], key_now(automaton.clock, REGROWTH)
    allowed[first:end] = 0
    for word in range(first, end, BLOCK):
        sow_block(allowed[word : min(word + BLOCK, end)], key, word, automaton.regrowth)
    for word in range(first, end):
        out[word] &= board[word] | allowed[word]


@kernel
@vectorised
def _apply_rules(automaton: Automaton, part: int) -> None:
    """Compute the automaton's next generation for one thread's share of the field's rows.

    The result goes in a second bit-packed copy of the field, so that the current one can still be
    read.
    """
    widest_vectors()
    grid, boards, (top, bottom) = automaton.grid, automaton.boards, _rows_of(automaton, part)
    board, out, other = boards[automaton.current], boards[1 - automaton.current], boards[2]
    first, end = row_start(grid, top), row_start(grid, bottom)
    step_zones(grid, board, out, automaton.zones, top, bottom)
    for index in range(automaton.overlays.size):
        step_zones(grid, board, other, automaton.overlays[index : index + 1], top, bottom)
        for word in range(first, end):
            out[word] ^= (out[word] ^ other[word]) & automaton.masks[index, word]
    if automaton.regrowth < 1:
        _thin_births(automaton, board, out, first, end)
    _keep_off_rocks(out, automaton.fertile, first, end)


@kernel
def _swap(automaton: Automaton) -> None:
    """Make the generation that the automaton has just computed its current one."""
    automaton.current = 1 - automaton.current


def random_board(grid: Grid, chance: float, key: int) -> Array:
    """Return a new bit-packed field in which each cell is live with the given chance."""
    board = pack(grid, np.zeros((grid.height, grid.width), np.bool_))
    everywhere = np.zeros(1, ZONE)
    everywhere["end_row"], everywhere["spores"] = grid.height, chance
    _sow_board(grid, board, everywhere, key)
    return board


@kernel
def _sow_board(grid: Grid, board: Array, zones: Array, key: int) -> None:
    sow(grid, board, zones, key, 0, grid.height)


def _as_record(zone: Zone, neighbourhood: Neighbourhood) -> tuple[object, ...]:
    """Convert a zone, a range of the field's rows under one rule, to a record for kernels."""
    counts = zone.rule.counts(neighbourhood)
    birth, survival = (sum(1 << n for n in half) for half in counts) if counts else (0, 0)
    return (
        zone.rows.start,
        zone.rows.stop,
        zone.spores,
        get_args(Neighbourhood).index(neighbourhood),
        counts is not None,
        birth,
        survival,
        list(zone.rule.table),
    )
