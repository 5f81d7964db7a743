"""Define `Now`, through which a mechanism reads the world at one moment and acts on it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from alife.automaton.projection import latitudes_of_rows
from alife.errors import suggest
from alife.extensions.data import data_named
from alife.jit.draws import uniforms
from alife.jit.structs import rows_at
from alife.mechanisms import fields
from alife.mechanisms.cell_roles import count_cells, types_with
from alife.mechanisms.happenings import (
    Births,
    Bites,
    Deaths,
    array_property,
    read_only,
    species_names,
)
from alife.mechanisms.journal import Journal
from alife.organisms.body.cells import contacts
from alife.scenario.keys.geography import ELSEWHERE
from alife.terms import ALIVE, NOBODY, Array, Arrays, Record

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

Value = TypeVar("Value")

_ONLY_APPLY_SEES = (
    "only `apply` sees births and deaths, since `measure` is not called in every step. Count them "
    "there in `shared`, and measure that."
)


class MechanismState(NamedTuple):
    """Holds the arrays, settings and data that belong to one mechanism."""

    memory: Array  # by slot
    shared: Array  # one row
    fields: Arrays  # [row, column]
    actions: Arrays  # by slot
    settings: Mapping[str, float]
    gene_columns: Mapping[str, int]
    data: Mapping[str, Any]
    journal: Journal
    bites_of: Callable[[int], Array]  # returns the bites of a step


def look_up(kind: str, name: str, among: Mapping[str, Value]) -> Value:
    """Return a mechanism's setting, gene, field or action by name, or raise a helpful KeyError."""
    if name not in among:
        hint = suggest(name, among) if among else f"Declare it in `{kind}s`."
        raise KeyError(f'there is no {kind} "{name}". {hint}')
    return among[name]


class Now:
    """A Now shows the world to a mechanism, and lets the mechanism change it.

    A mechanism's methods are given one as `now`. Most of its arrays have a row for each organism,
    in order of id, and `len(now)` is their number. Those born in a step get their rows after the
    phase `inherit`.

    Only `apply` can change anything. It may write to `memory`, `shared` and the mechanism's fields,
    and may call methods such as `charge` and `kill`. Wherever a method takes `amounts`, one number
    applies to all.
    """

    step: int
    """The number of this step."""

    id = array_property(lambda now: now._column("id"), "Each organism's `unique_id`.")
    lineage = array_property(
        lambda now: now._column("lineage"), "The id of each organism's first ancestor."
    )
    parent = array_property(
        lambda now: now._column("parent"), "The id of each organism's first parent, or -1."
    )
    other_parent = array_property(
        lambda now: now._column("other_parent"),
        "The id of each organism's second parent, or -1. Only the offspring of a merger has two.",
    )
    species = array_property(
        lambda now: species_names(now._world, now._column("species")),
        "The name of each organism's species, in a world that has species.",
    )
    newborn = array_property(
        lambda now: np.isin(now.id, now.births.id),
        "Whether each organism is among `births`, as in `now.feed(5 * now.newborn)`.",
    )
    level = array_property(lambda now: now._column("level"), "Each organism's level, from 1.")
    mind_level = array_property(
        lambda now: now._column("mind_level").astype(np.int32),
        "The level of each organism's mind, or its own level where the two are not separate.",
    )
    size = array_property(
        lambda now: now._column("n_cells"), "The number of each organism's cells."
    )
    energy = array_property(lambda now: now._column("energy"), "Each organism's energy.")
    row = array_property(
        lambda now: now._column("row"),
        "The mean row of each organism's cells. It is brought up to date in the phase `inherit`, "
        "so until then it says where the organism began the step.",
    )
    age = array_property(
        lambda now: np.maximum(now._world.step - now._column("born"), 0),
        "The number of steps that each organism has lived.",
    )
    latitude = array_property(
        lambda now: now._latitudes(), "The latitude of each organism's `row`, in degrees north."
    )
    band = array_property(
        lambda now: np.array(now._world.climate.names)[now._column("band")],
        'The name of the climate band that holds each `row`, as in `now.band == "equator"`.',
    )
    region = array_property(
        lambda now: now._regions(), "The name of each organism's region, or `elsewhere`."
    )
    light = array_property(lambda now: now._climate("light"), "The light where each organism is.")
    spores = array_property(
        lambda now: now._climate("spores"), "The chance of a spore where each organism is."
    )
    learner = array_property(
        lambda now: np.array(now._world.learners.labels, np.str_)[now._column("learner")],
        "The label of each organism's learner.",
    )
    cells = array_property(
        lambda now: now._world.cell_grid.cells,
        "Whether each cell is live, be it wild or part of a body, as `bool[row, column]`.",
    )
    owners = array_property(
        lambda now: now._world.per_cell("id", NOBODY),
        "The id of the organism on each cell, or -1, as `int64[row, column]`.",
    )

    def __init__(self, world: "Simulation", own: MechanismState, step: int, key: int) -> None:
        self.step = self._last_move = step
        self._world: Simulation = world
        self._own, self._key = own, key
        self._n_draws = self._n_world_draws = 0
        # Those born in this step have no memory yet, and are left out.
        population = world.population
        is_there = (population.column("cause") == ALIVE) & (population.column("n_cells") > 0)
        self._slots = population.slots[is_there].astype(np.int64)

    def __len__(self) -> int:
        return len(self._slots)

    @property
    def memory(self) -> Array:
        """Return the arrays that the mechanism keeps for each organism.

        `memory[name]` is `[organism, *shape]`, with the shape that its State declares.
        """
        return read_only(self._memory)

    @property
    def shared(self) -> Record:
        """Return the arrays that the mechanism keeps once for the whole world.

        `shared[name]` has the shape that its State declares.
        """
        return read_only(self._own.shared)[0]

    @cached_property
    def touching(self) -> Array:
        """Return the pairs of organisms whose bodies touch, as two arrays of row numbers.

        After `a, b = now.touching`, the organism in row `a[i]` touches the one in row `b[i]`. Each
        pair appears twice, once each way round.
        """
        return read_only(contacts(self._world.field, self._world.population.table, self._slots))

    @cached_property
    def bites(self) -> Bites:
        """Return the Bites of the latest phase `move`, which say who bit whom."""
        return Bites(self._world.roles.table, self._own.bites_of(self._last_move), self.id)

    @property
    def births(self) -> Births:
        """Return the Births since `apply` was last called. Only `apply` can read them."""
        raise TypeError(_ONLY_APPLY_SEES)

    @property
    def deaths(self) -> Deaths:
        """Return the Deaths since `apply` was last called. Only `apply` can read them."""
        raise TypeError(_ONLY_APPLY_SEES)

    def roles(self, name: str, kind: int | None = None) -> Array:
        """Return the number of each organism's cells that have the role called `name`.

        `kind` counts only one kind of that role, from 1, as in `now.roles("mouth", kind=2)`. A cell
        that has just grown is `plain` until the end of the step. In a world without tissues, all
        cells are.
        """
        world, counts = self._world, np.empty(len(self), np.int64)
        is_wanted = types_with(world.roles.table, name, kind)
        count_cells(world.field.cell_types, is_wanted, world.population.table, self._slots, counts)
        return counts

    def setting(self, name: str) -> float:
        """Return the present value of the mechanism's setting called `name`, as one number."""
        return look_up("setting", name, self._own.settings)

    def gene(self, name: str) -> Array:
        """Return each organism's value of the mechanism's gene called `name`."""
        column = look_up("gene", name, self._own.gene_columns)
        return read_only(self._world.population.genes[self._slots, column])

    def field(self, name: str) -> Array:
        """Return the mechanism's field called `name`, as `float32[row, column]`.

        `apply` may write to it.
        """
        return read_only(look_up("field", name, self._own.fields))

    def under(self, name: str) -> Array:
        """Return the mean of the field called `name` over each organism's cells."""
        return fields.under(self._world.population.table, self._slots, self.field(name).ravel())

    def action(self, name: str) -> Array:
        """Return the amount, from 0 to 1, that each organism has chosen of the action `name`."""
        return read_only(look_up("action", name, self._own.actions)[self._slots].astype(float))

    def file(self, name: str) -> Any:
        """Return the data of the File that the mechanism declares as `files[name]`."""
        return data_named(name, self._own.data)

    def random(self, *shape: int) -> Array:
        """Return fresh random numbers, from 0 up to but not including 1, as `[organism, *shape]`.

        An organism's numbers go by its id, so they do not depend on which others are alive. Each
        mechanism has numbers of its own, so adding one leaves everyone else's as they were.
        """
        draws = uniforms(self._key, self.id, prod(shape), self._n_draws)
        self._n_draws += prod(shape)
        return draws.reshape(len(self), *shape)

    def world_random(self, *shape: int) -> Array:
        """Return an array of fresh random numbers in just this `shape`, such as one for each cell.

        They are from 0 up to but not including 1, and belong to no organism.
        """
        no_organism = np.zeros(1)
        draws = uniforms(self._key, no_organism, prod(shape), self._n_world_draws)
        self._n_world_draws += prod(shape)
        return draws.reshape(shape)[()]

    def charge(self, amounts: ArrayLike) -> None:
        """Take energy from each organism. One that is left with nothing starves.

        `amounts` has a number from 0 up for each organism. Before the phase `live`, the light of
        this step still goes toward what an organism cannot pay. The table `bands` counts the energy
        as `out_charged`.
        """
        self._refuse()

    def feed(self, amounts: ArrayLike) -> None:
        """Give energy to each organism.

        `amounts` has a number from 0 up for each organism. What a body cannot store is spilled in
        the next phase `live`. The table `bands` counts the energy as `in_fed`.
        """
        self._refuse()

    def give(self, givers: ArrayLike, takers: ArrayLike, amounts: ArrayLike) -> Array:
        """Move energy between organisms, and return the amount of each gift that was moved.

        `givers` and `takers` are two arrays of row numbers, such as those of `touching`. `amounts`
        has a number from 0 up for each gift. A giver that has too little shares out what it has,
        and is left with nothing. The table `bands` counts the energy as `out_paid` and
        `in_received`.
        """
        self._refuse()

    def deposit(self, name: str, amounts: ArrayLike) -> None:
        """Add an amount to the field called `name`, under each organism's body.

        `amounts` has a number for each organism, which is shared evenly among its cells.
        """
        self._refuse()

    def take(self, name: str, amounts: ArrayLike) -> Array:
        """Let each organism take from the field called `name`, and return what each got.

        `amounts` has a number from 0 up for each organism. It gets no more than lies under its
        body, so `np.inf` takes all of that. The cells under one body all lose the same share, and a
        cell whose value is below 0 gives nothing.
        """
        self._refuse()

    def kill(self, mask: ArrayLike) -> None:
        """Kill the organisms where `mask[organism]` is true. Their cells stay live, as wild cells.

        They keep their rows until `apply` returns. The table `bands` counts them as
        `deaths_killed`, and their energy as `out_died`.
        """
        self._refuse()

    def sow(self, mask: ArrayLike) -> None:
        """Make the empty cells wild where `mask[row, column]` is true.

        A *wild* cell is a live one that belongs to no organism. The table `bands` counts those as
        `wild_cells`.
        """
        self._refuse()

    def clear(self, mask: ArrayLike) -> None:
        """Make the wild cells empty where `mask[row, column]` is true."""
        self._refuse()

    def _refuse(self) -> NoReturn:
        raise TypeError("`measure` can change nothing. Do this in `apply`.")

    def _regions(self) -> Array:
        if (region_grid := self._world.region_grid) is None:
            return np.full(len(self), ELSEWHERE)
        return np.array(region_grid.names)[
            region_grid.region_of({"account": self._column("account")})
        ]

    def _climate(self, name: str) -> Array:
        """Return the light, or the chance of a spore, at the place where each organism is.

        `name` is "light" or "spores". The value is read at the organism's first cell if the world
        has one for each cell, and otherwise at its mean row.
        """
        field = self._world.field
        if field.conditions.size:
            return field.conditions[name][self._world.population.table["cells"][self._slots, 0]]
        return getattr(field, name)[self.row]

    def _latitudes(self) -> Array:
        shape = self._world.scenario.world
        return latitudes_of_rows(shape.height, shape.projection)[self.row]

    def _column(self, name: str) -> Array:
        values = self._world.population.table[name][self._slots]
        return values.astype(np.int64) if values.dtype.kind == "i" else values

    @cached_property
    def _memory(self) -> Array:
        return rows_at(self._own.memory, self._slots)
