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
    """Shows the world to a mechanism. Arrays have a row for each organism, in order of id.

    `step` is the number of this step, and `len(now)` is the number of organisms. The methods that
    change the world work only in `apply`.
    """

    id = array_property(lambda now: now._column("id"), "Each organism's `unique_id`.")
    lineage = array_property(
        lambda now: now._column("lineage"), "The id of each organism's first ancestor."
    )
    parent = array_property(
        lambda now: now._column("parent"), "The id of each organism's first parent, or -1."
    )
    other_parent = array_property(
        lambda now: now._column("other_parent"), "The id of a merger's second parent, or -1."
    )
    species = array_property(
        lambda now: species_names(now._world, now._column("species")),
        "The name of each organism's species.",
    )
    newborn = array_property(
        lambda now: np.isin(now.id, now.births.id), "Whether each organism is among `births`."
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
        lambda now: now._column("row"), "The mean row of each organism's cells as the step began."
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
        "The name of each organism's band.",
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
        "Whether each cell is live, be it wild or part of a body, as bool[row, column].",
    )
    owners = array_property(
        lambda now: now._world.per_cell("id", NOBODY),
        "The id of the organism on each cell, or -1, as [row, column].",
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

        `memory[name]` is shaped (organisms, *shape), with the shape that the mechanism declares.
        """
        return read_only(self._memory)

    @property
    def shared(self) -> Record:
        """Return the arrays that the mechanism keeps once for the whole world.

        `shared[name]` has the shape that the mechanism declares.
        """
        return read_only(self._own.shared)[0]

    @cached_property
    def touching(self) -> Array:
        """Return the pairs of organisms whose bodies touch, as two arrays of row numbers.

        The rows are those of the other arrays that a mechanism is shown. Each pair appears twice,
        as (a, b) and as (b, a).
        """
        return read_only(contacts(self._world.field, self._world.population.table, self._slots))

    @cached_property
    def bites(self) -> Bites:
        """Return who bit whom, and with which role, in the latest phase `move`."""
        return Bites(self._world.roles.table, self._own.bites_of(self._last_move), self.id)

    @property
    def births(self) -> Births:
        """Return, in `apply` only, the births since that method of the mechanism last ran."""
        raise TypeError(_ONLY_APPLY_SEES)

    @property
    def deaths(self) -> Deaths:
        """Return, in `apply` only, the deaths since that method of the mechanism last ran."""
        raise TypeError(_ONLY_APPLY_SEES)

    def roles(self, name: str, kind: int | None = None) -> Array:
        """Return each organism's number of cells of a role, or of one kind of it, from 1."""
        world, counts = self._world, np.empty(len(self), np.int64)
        is_wanted = types_with(world.roles.table, name, kind)
        count_cells(world.field.cell_types, is_wanted, world.population.table, self._slots, counts)
        return counts

    def setting(self, name: str) -> float:
        """Return the present value of one of the mechanism's settings."""
        return look_up("setting", name, self._own.settings)

    def gene(self, name: str) -> Array:
        """Return each organism's value of one of the mechanism's genes."""
        column = look_up("gene", name, self._own.gene_columns)
        return read_only(self._world.population.genes[self._slots, column])

    def field(self, name: str) -> Array:
        """Return one of the mechanism's fields, a number for each cell, as float32[row, column].

        The mechanism's `apply` method may write to it.
        """
        return read_only(look_up("field", name, self._own.fields))

    def under(self, name: str) -> Array:
        """Return the mean of one of the mechanism's fields over each organism's cells."""
        return fields.under(self._world.population.table, self._slots, self.field(name).ravel())

    def action(self, name: str) -> Array:
        """Return the amount of an action that each organism has chosen, from 0 to 1."""
        return read_only(look_up("action", name, self._own.actions)[self._slots].astype(float))

    def file(self, name: str) -> Any:
        """Return the data of a file that the mechanism declares.

        That is the result of the declaration's `read` function, or else the file's bytes.
        """
        return data_named(name, self._own.data)

    def random(self, *shape: int) -> Array:
        """Return fresh uniform draws from [0, 1), shaped (organisms, *shape).

        An organism's draws are keyed by its id, so they do not depend on which others are alive.
        """
        draws = uniforms(self._key, self.id, prod(shape), self._n_draws)
        self._n_draws += prod(shape)
        return draws.reshape(len(self), *shape)

    def world_random(self, *shape: int) -> Array:
        """Return an array of fresh uniform draws from [0, 1) that belong to no one organism."""
        no_organism = np.zeros(1)
        draws = uniforms(self._key, no_organism, prod(shape), self._n_world_draws)
        self._n_world_draws += prod(shape)
        return draws.reshape(shape)[()]

    def charge(self, amounts: ArrayLike) -> None:
        """Take energy from each organism. One that cannot pay within the step starves.

        `amounts` has a number from 0 up for each organism, or one number for all.
        """
        self._refuse()

    def feed(self, amounts: ArrayLike) -> None:
        """Give energy to each organism.

        `amounts` has a number from 0 up for each organism, or one number for all.
        """
        self._refuse()

    def give(self, givers: ArrayLike, takers: ArrayLike, amounts: ArrayLike) -> Array:
        """Move energy from givers to takers, and return the amount of each gift that was moved.

        `givers` and `takers` are arrays of rows, as in `touching`. `amounts` has a number for each
        gift, or one for all. A giver that has too little shares out what it has, and is left with
        nothing.
        """
        self._refuse()

    def deposit(self, name: str, amounts: ArrayLike) -> None:
        """Add an amount for each organism to one of the mechanism's fields, at its body.

        The amount is shared evenly among the organism's cells.
        """
        self._refuse()

    def take(self, name: str, amounts: ArrayLike) -> Array:
        """Let each organism take an amount from one of the mechanism's fields.

        Return what each got, which is no more than lay under its body. The cells under one body all
        lose the same share.
        """
        self._refuse()

    def kill(self, mask: ArrayLike) -> None:
        """Kill the organisms where `mask[organism]` is true. Their cells go wild."""
        self._refuse()

    def sow(self, mask: ArrayLike) -> None:
        """Make the empty cells wild where `mask[row, column]` is true."""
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
