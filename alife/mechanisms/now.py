"""Define `Now`, through which a mechanism reads the world at one moment and acts on it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from alife.automaton.projection import latitudes_of_rows
from alife.errors import suggest
from alife.extensions.calling import numbers
from alife.extensions.data import data_named
from alife.jit.draws import uniforms
from alife.jit.structs import put_rows, rows_at
from alife.mechanisms import fields
from alife.organisms import ledger
from alife.organisms.body.cells import contacts
from alife.scenario.keys.geography import ELSEWHERE
from alife.terms import ALIVE, KILLED, NOBODY, STARVED, Array, Arrays, Record

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

Value = TypeVar("Value")


class MechanismState(NamedTuple):
    """Holds the arrays, settings and data that belong to one mechanism."""

    memory: Array  # by slot
    shared: Array  # one row
    fields: Arrays  # [row, column]
    actions: Arrays  # by slot
    settings: Mapping[str, float]
    gene_columns: Mapping[str, int]
    data: Mapping[str, Any]


def _array_property(read: Callable[["Now"], Array], doc: str) -> Any:
    """Return a property through which a mechanism reads, but cannot write, an array of the world.

    It is not cached, so it shows the changes that the mechanism itself has just made.
    """
    return property(lambda self: _read_only(read(self)), doc=doc)


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _look_up(kind: str, name: str, among: Mapping[str, Value]) -> Value:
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

    id = _array_property(lambda now: now._column("id"), "Each organism's `unique_id`.")
    lineage = _array_property(
        lambda now: now._column("lineage"), "The id of each organism's first ancestor."
    )
    level = _array_property(lambda now: now._column("level"), "Each organism's level, from 1.")
    mind_level = _array_property(
        lambda now: now._column("mind_level").astype(np.int32),
        "The level of each organism's mind, or its own level where the two are not separate.",
    )
    size = _array_property(
        lambda now: now._column("n_cells"), "The number of each organism's cells."
    )
    energy = _array_property(lambda now: now._column("energy"), "Each organism's energy.")
    row = _array_property(
        lambda now: now._column("row"), "The mean row of each organism's cells as the step began."
    )
    age = _array_property(
        lambda now: np.maximum(now._world.step - now._column("born"), 0),
        "The number of steps that each organism has lived.",
    )
    latitude = _array_property(
        lambda now: now._latitudes(), "The latitude of each organism's `row`, in degrees north."
    )
    band = _array_property(
        lambda now: np.array(now._world.climate.names)[now._column("band")],
        "The name of each organism's band.",
    )
    region = _array_property(
        lambda now: now._regions(), "The name of each organism's region, or `elsewhere`."
    )
    light = _array_property(lambda now: now._climate("light"), "The light where each organism is.")
    spores = _array_property(
        lambda now: now._climate("spores"), "The chance of a spore where each organism is."
    )
    learner = _array_property(
        lambda now: np.array(now._world.learners.labels, np.str_)[now._column("learner")],
        "The label of each organism's learner.",
    )
    cells = _array_property(
        lambda now: now._world.cell_grid.cells,
        "Whether each cell is live, be it wild or part of a body, as bool[row, column].",
    )
    owners = _array_property(
        lambda now: now._world.per_cell("id", NOBODY),
        "The id of the organism on each cell, or -1, as [row, column].",
    )

    def __init__(self, world: "Simulation", own: MechanismState, step: int, key: int) -> None:
        self.step = step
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
        return _read_only(self._memory)

    @property
    def shared(self) -> Record:
        """Return the arrays that the mechanism keeps once for the whole world.

        `shared[name]` has the shape that the mechanism declares.
        """
        return _read_only(self._own.shared)[0]

    @cached_property
    def touching(self) -> Array:
        """Return the pairs of organisms whose bodies touch, as two arrays of row numbers.

        The rows are those of the other arrays that a mechanism is shown. Each pair appears twice,
        as (a, b) and as (b, a).
        """
        return _read_only(contacts(self._world.field, self._world.population.table, self._slots))

    def setting(self, name: str) -> float:
        """Return the present value of one of the mechanism's settings."""
        return _look_up("setting", name, self._own.settings)

    def gene(self, name: str) -> Array:
        """Return each organism's value of one of the mechanism's genes."""
        column = _look_up("gene", name, self._own.gene_columns)
        return _read_only(self._world.population.genes[self._slots, column])

    def field(self, name: str) -> Array:
        """Return one of the mechanism's fields, a number for each cell, as float32[row, column].

        The mechanism's `apply` method may write to it.
        """
        return _read_only(_look_up("field", name, self._own.fields))

    def under(self, name: str) -> Array:
        """Return the mean of one of the mechanism's fields over each organism's cells."""
        return fields.under(self._world.population.table, self._slots, self.field(name).ravel())

    def action(self, name: str) -> Array:
        """Return the amount of an action that each organism has chosen, from 0 to 1."""
        return _read_only(_look_up("action", name, self._own.actions)[self._slots].astype(float))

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


class ActingNow(Now):
    """Shows the world to a mechanism's `apply` method, and lets that method change it.

    An organism that is killed keeps its row in the arrays until `apply` returns.
    """

    def __init__(
        self, world: "Simulation", own: MechanismState, step: int, key: int, light_is_to_come: bool
    ) -> None:
        super().__init__(world, own, step, key)
        self._light_is_to_come = light_is_to_come

    @property
    def memory(self) -> Array:
        return self._memory

    @property
    def shared(self) -> Record:
        return self._own.shared[0]

    def field(self, name: str) -> Array:
        return _look_up("field", name, self._own.fields)

    def deposit(self, name: str, amounts: ArrayLike) -> None:
        amounts = np.full(len(self), numbers("the amounts", amounts, len(self)), np.float64)
        if not np.isfinite(amounts).all():
            raise ValueError("the amounts hold NaN or infinity.")
        organisms, living = self._world.population.table, self._column("cause") == ALIVE
        fields.deposit(organisms, self._slots[living], amounts[living], self.field(name).ravel())

    def give(self, givers: ArrayLike, takers: ArrayLike, amounts: ArrayLike) -> Array:
        organisms, books = self._world.population.table, self._world.ledger.books
        sources, sinks, amounts = _checked_gifts(givers, takers, amounts, len(self))
        living = self._column("cause") == ALIVE
        amounts = amounts * (living[sources] & living[sinks])
        given = ledger.give(organisms, self._slots[sources], self._slots[sinks], amounts, books)
        if not self._light_is_to_come:
            self._world.kill(self._slots[living & (self.energy == 0)], STARVED)
        return given

    def charge(self, amounts: ArrayLike) -> None:
        organisms, books = self._world.population.table, self._world.ledger.books
        slots, amounts = self._for_the_living(amounts)
        unpaid = ledger.charge(organisms, slots, amounts, books)
        if self._light_is_to_come:
            organisms["owed"][slots] += unpaid
        else:
            self._world.kill(slots[organisms["energy"][slots] == 0], STARVED)

    def feed(self, amounts: ArrayLike) -> None:
        organisms, books = self._world.population.table, self._world.ledger.books
        ledger.feed(organisms, *self._for_the_living(amounts), books)

    def kill(self, mask: ArrayLike) -> None:
        self._world.kill(self._slots[_masked_indices(mask, (len(self),), "organism")], KILLED)

    def sow(self, mask: ArrayLike) -> None:
        self._world.cell_grid.set_wild(
            _masked_indices(mask, self._world.field.grid[:2], "cell"), live=True
        )

    def clear(self, mask: ArrayLike) -> None:
        self._world.cell_grid.set_wild(
            _masked_indices(mask, self._world.field.grid[:2], "cell"), live=False
        )

    def _for_the_living(self, given: ArrayLike) -> tuple[Array, Array]:
        """Check the energy that a mechanism charges or feeds to each organism, and skip the dead.

        Return the slots of the living organisms, and the amount for each.
        """
        amounts = np.broadcast_to(numbers("the amounts", given, len(self)), len(self))
        if len(wrong := np.flatnonzero(~(np.isfinite(amounts) & (amounts >= 0)))):
            raise ValueError(
                f"the amount for organism {self.id[wrong[0]]} is {amounts[wrong[0]]}, but must be "
                "a finite number from 0 up. `charge` takes energy, and `feed` gives it."
            )
        living = self._column("cause") == ALIVE
        return self._slots[living], amounts[living].astype(np.float64)

    def _store_memory(self) -> None:
        put_rows(self._own.memory, self._slots, self._memory)


def _checked_gifts(
    givers: ArrayLike, takers: ArrayLike, amounts: ArrayLike, n: int
) -> tuple[Array, Array, Array]:
    """Check the gifts of energy that a mechanism asks for, and raise a ValueError if invalid.

    Return the givers, takers and amounts as arrays. Givers and takers must be row numbers below
    `n`, the number of organisms.
    """
    ends = np.asarray(givers), np.asarray(takers)
    for rows in ends:
        is_of_rows = (
            rows.dtype.kind in "iu" and rows.min(initial=0) >= 0 and rows.max(initial=0) < n
        )
        if rows.ndim != 1 or rows.shape != ends[0].shape or (rows.size and not is_of_rows):
            raise ValueError(
                "givers and takers must be two arrays of one length, as in `now.touching`. They "
                f"hold rows from 0 to {n - 1}, and not ids or a mask."
            )
    sizes = np.asarray(amounts, np.float64)
    if sizes.shape not in ((), ends[0].shape) or not (np.isfinite(sizes) & (sizes >= 0)).all():
        raise ValueError(
            f"the amounts must be {len(ends[0])} finite numbers from 0 up, one for each gift."
        )
    return ends[0].astype(np.intp), ends[1].astype(np.intp), sizes


def _masked_indices(given: ArrayLike, shape: tuple[int, ...], each: str) -> Array:
    """Return the flat indices of the organisms or cells that a mechanism picks with a mask.

    Raise a ValueError if the mask is not boolean, or has the wrong shape.
    """
    mask = np.asarray(given)
    if mask.dtype != np.bool_ or mask.shape != shape:
        raise ValueError(
            f"the mask must be true or false for each {each}, so of shape {shape}, but is of "
            f"shape {mask.shape} and type {mask.dtype}."
        )
    return np.flatnonzero(mask)
