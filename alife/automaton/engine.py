"""The automaton as an object: a field, the zones' rules, and a step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

import numpy as np

from alife.automaton.board import fill_ghosts, pack, unpack
from alife.automaton.chance import add_noise, odds_of, sow, sow_unevenly
from alife.automaton.geometry import Grid
from alife.automaton.stepping import ZONE, apply_rules, run_rules
from alife.jit import draws, threads
from alife.rules.table import Rule
from alife.terms import Array, Neighbourhood

# The fewest cells that are worth a thread of their own.
CELLS_TO_SOW = 400_000
CELLS_TO_STEP = 4_000_000
CELLS_IN_A_CALL = 1_000_000_000  # some hundredths of a second, in which Ctrl-C is not heard


class Zone(NamedTuple):
    """Rows that share a rule and a chance of spores."""

    rows: range
    rule: Rule
    spores: float = 0.0


class Automaton:
    """A field of cells under Life-like rules. The zones must cover every row."""

    def __init__(
        self,
        grid: Grid,
        neighbourhood: Neighbourhood,
        zones: Sequence[Zone],
        noise: int = 0,
        seed: int = 0,
    ) -> None:
        self.grid = grid
        self._neighbourhood = neighbourhood
        self.set_zones(zones)
        self.noise = noise
        self.regrowth = 1.0  # the chance that a birth which a rule calls for happens
        self._seed = seed
        self._board = pack(grid, np.zeros((grid.height, grid.width), np.bool_))
        self._spare = self._board.copy()
        self._fertile: Array | None = None
        self._odds: Array | None = None
        self._overlays: list[tuple[Array, Array]] = []  # each is a board of its cells, and a zone

    @property
    def cells(self) -> Array:
        """A copy of the field: bool[row, column]."""
        return unpack(self.grid, self._board)

    @cells.setter
    def cells(self, cells: Array) -> None:
        self._board = pack(self.grid, cells)
        self._clear_rocks()

    def set_zones(self, zones: Sequence[Zone]) -> None:
        self._zones = np.array([_as_record(zone, self._neighbourhood) for zone in zones], ZONE)
        self._has_spores = any(zone.spores for zone in zones)

    def set_spores(self, chances: Array) -> None:
        """Give each cell a chance of its own, in place of its zone's: [row, column]."""
        self._odds = odds_of(self.grid, chances)

    def overlay(self, rules: Sequence[tuple[Array, Rule]]) -> None:
        """Give some cells, bool[row, column], another rule than their zone's."""
        self._overlays = []
        for mask, rule in rules:
            rows = np.flatnonzero(mask.any(axis=1))
            zone = _as_record(Zone(range(rows[0], rows[-1] + 1), rule), self._neighbourhood)
            self._overlays.append((pack(self.grid, mask), np.array([zone], ZONE)))

    def lay_rocks(self, rocks: Array) -> None:
        """Mark cells that never live: bool[row, column]."""
        self._fertile = pack(self.grid, ~rocks) if rocks.any() else None
        self._clear_rocks()

    def advance(self, step: int = 0) -> None:
        """Let spores and noise fall, then apply the rules. `step` only keys the draws."""
        grid, board = self.grid, self._board
        if self._has_spores or self._odds is not None:
            key = draws.key_for(self._seed, step, draws.SPORES)
            how, chances = (sow, self._zones) if self._odds is None else (sow_unevenly, self._odds)
            self._by_rows(CELLS_TO_SOW, how, grid, board, chances, key)
        if self.noise:
            add_noise(grid, board, self.noise, draws.key_for(self._seed, step, draws.NOISE))
        self._clear_rocks()
        fill_ghosts(grid, board)
        self._by_rows(CELLS_TO_STEP, apply_rules, grid, board, self._spare, self._zones)
        for mask, zone in self._overlays:
            other = np.zeros_like(board)
            self._by_rows(CELLS_TO_STEP, apply_rules, grid, board, other, zone)
            self._spare ^= (self._spare ^ other) & mask
        if self.regrowth < 1:
            key = draws.key_for(self._seed, step, draws.named("regrowth"))
            self._spare &= board | random_board(grid, self.regrowth, key)
        self._board, self._spare = self._spare, board
        self._clear_rocks()

    def advance_many(self, steps: range) -> None:
        """`advance` for each. Python would cost as much as the rules, so it keeps out if it can."""
        n_cells = self.grid.height * self.grid.width
        has_chance = self._has_spores or self.noise or self.regrowth < 1
        is_uneven = self._fertile is not None or self._odds is not None or self._overlays
        if has_chance or is_uneven or n_cells >= CELLS_TO_STEP:
            for step in steps:
                self.advance(step)
            return
        n_each = CELLS_IN_A_CALL // max(n_cells, 10_000)
        for n_left in range(len(steps), 0, -n_each):
            n_steps = min(n_left, n_each)
            run_rules(self.grid, self._board, self._spare, self._zones, n_steps)
            if n_steps % 2:
                self._board, self._spare = self._spare, self._board

    def _by_rows(self, least_each: int, kernel: Callable[..., None], *arguments: object) -> None:
        """Call a kernel whose last two arguments are a range of rows."""
        height = self.grid.height
        if (n := threads.n_threads(height * self.grid.width, least_each)) == 1:
            kernel(*arguments, 0, height)
        else:
            threads.each(
                lambda at: kernel(*arguments, at.start, at.stop), threads.spans(height, n), n
            )

    def _clear_rocks(self) -> None:
        if self._fertile is not None:
            self._board &= self._fertile


def random_board(grid: Grid, chance: float, key: int) -> Array:
    """Each cell is live with that chance."""
    board = pack(grid, np.zeros((grid.height, grid.width), np.bool_))
    everywhere = np.zeros(1, ZONE)
    everywhere["end_row"], everywhere["spores"] = grid.height, chance
    sow(grid, board, everywhere, key, 0, grid.height)
    return board


def _as_record(zone: Zone, neighbourhood: Neighbourhood) -> tuple[object, ...]:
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
