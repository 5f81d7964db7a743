"""Run a world's mechanisms: keep their state, and check what they do."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from alife.errors import MechanismError
from alife.extensions.additions import Addition, unique_names
from alife.extensions.calling import Caller, add_step_to_message, numbers
from alife.extensions.data import read_data
from alife.extensions.declarations import State
from alife.extensions.layout import RowLayout
from alife.extensions.loose_state import LooseState
from alife.extensions.memory import Memory, renew, start_all
from alife.jit import draws
from alife.jit.schedule import Call
from alife.mechanisms import finding
from alife.mechanisms.applying import ActingNow
from alife.mechanisms.bite_log import BITE
from alife.mechanisms.fields import spread_and_fade
from alife.mechanisms.journal import Journal
from alife.mechanisms.now import MechanismState, Now
from alife.mechanisms.protocol import Mechanism
from alife.mechanisms.reflexes import react, senses_of
from alife.scenario.keys.code import MechanismEntry, is_own
from alife.store.archive import by_field, fill, fill_fields
from alife.terms import Array, Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

_HOW_TO_ACT = (
    "Only `apply` can change anything: `memory`, `shared` and its fields directly, and all else "
    "through `now.charge`, `now.feed`, `now.give`, `now.kill`, `now.sow` and `now.clear`."
)


class RunningMechanism:
    """Runs one mechanism in one world: it keeps the declared state, and checks each call.

    The random draws are keyed by the mechanism's label, so no other mechanism can shift them.
    """

    def __init__(self, entry: MechanismEntry, world: "Simulation") -> None:
        self.label, self._population, self._seed = str(entry.label), world.population, world.seed
        self._prefix = f"mechanisms/{self.label}"
        self._caller = Caller(f'mechanism "{self.label}"', MechanismError, _HOW_TO_ACT)
        kind = finding.find_mechanism(entry.name, entry.settings)
        self.mechanism = self._caller.call("__init__", kind)
        self.loose_state = LooseState(self.mechanism, self._caller) if is_own(entry.name) else None
        self.follow(entry)
        self._data, self.checksums = read_data(entry.name, kind, world.scenario.files)
        self._genes = finding.genes_of(entry, kind)
        first = self._population.add_genes(self._genes).start
        self._gene_columns = {name: n for n, name in enumerate(finding.all_genes(kind), first)}
        self._shared_layout = RowLayout(kind.shared)
        self._shared = self._shared_layout.new_row(self._key("shared", 0))
        self._declared_fields = kind.fields
        self.fields = {
            name: np.zeros(world.field.grid[:2], np.float32) for name in self._declared_fields
        }
        self._actions = kind.actions
        self._sensed_memory = [name for name in senses_of(kind) if name in kind.memory]
        amounts = {name: State(start=each.start) for name, each in self._actions.items()}
        layout = RowLayout({**kind.memory, **amounts})
        self._memory = Memory(layout, self._population, world.clock, f"{self._prefix}/memory")
        self.set_inheritance(float(world.biology.inherit))
        self.applies = kind.apply is not Mechanism.apply
        self.journal = Journal(self._memory)
        self._stores = [name for name, state in kind.memory.items() if state.split]
        # A checkpoint keeps the last bites for each mechanism, so one that joins sees none of them.
        self._stored_bites: dict[int, Array] = {}  # by step
        self._clock, self._bite_log, self._roles = world.clock, world.bites, world.roles
        self._n_cells = world.field.occupant.size

    def join(self) -> None:
        """Give starting memory to every organism, when the mechanism joins a living world."""
        if self._population.n:
            self._memory.make_room(0)
            start_all(self._memory)

    def renewing(self) -> Call:
        """Return the call in a step that gives newborns their row of this mechanism's memory.

        The row's number is the organism's slot.
        """
        born = self._population.view_of("n_born")
        return Call(renew, self._memory, when=born, make_room=lambda: self._memory.make_room(0))

    def check_change(self, name: str, value: float) -> None:
        finding.check_change(self.label, type(self.mechanism), name, value)

    def follow(self, entry: MechanismEntry) -> None:
        """Take the values of the mechanism's settings from its entry in the scenario."""
        self._settings = {
            name: entry.settings.get(name, each.start)
            for name, each in self.mechanism.settings.items()
        }

    def set_inheritance(self, inherit: float) -> None:
        self._memory.inherit = inherit

    def react(self, action: Addition, world: "Simulation") -> None:
        """Set how much of a mechanism's action each organism does, by its inherited reflex.

        The reflex responds to what the organism saw in this step.
        """
        kind, genes, learners = type(self.mechanism), self._population.genes, world.learners
        heeded = finding.features_heeded(
            kind, self._actions[action.name], action.mechanism, world.additions.senses
        )
        columns = np.array([learners.features.index(name) for name in heeded], np.intp)
        first, slots = self._gene_columns[action.name], self._population.slots
        amounts = genes[:, first] / (1 + genes[:, first])
        moves = learners.turns.moves[: world.state.n_turns]
        react(learners.turns.seen, moves, columns, genes, first, amounts)
        self.actions[action.name][slots] = amounts[slots]

    def apply(self, world: "Simulation") -> None:
        """Call the mechanism's `apply`, refuse any NaN it left, and spread and fade its fields."""
        step = world.step + 1
        now = ActingNow(world, self._state(), step, self._key("apply", step), self.mechanism.after)
        if self._caller.call("apply", self.mechanism.apply, now) is not None:
            problem = f"returned something, which nothing would use. {_HOW_TO_ACT}"
            raise self._caller.error_in(self.mechanism.apply, problem)
        now._store_memory()
        self.journal.clear()
        for group, rows in (("memory", now.memory), ("shared", self._shared)):
            for name in getattr(self.mechanism, group):
                if np.isnan(rows[name]).any():
                    raise self._caller.error_in(
                        self.mechanism.apply, f'left NaN in {group}["{name}"].'
                    )
        for name, values in self.fields.items():
            self._check_finite(f'the field "{name}"', values)
            shares = (self._declared_fields[name].spread, self._declared_fields[name].decay)
            spread, decay = (self._settings[n] if isinstance(n, str) else n for n in shares)
            spread_and_fade(world.field.grid, world.cell_grid.rocks, values, spread, decay)
        for name in self._sensed_memory:
            self._check_finite(f'memory["{name}"], which is a sense', now.memory[name])
        for name in self._stores:
            self._check_finite(f'memory["{name}"], which is a store', now.memory[name])

    def _check_finite(self, what: str, values: Array) -> None:
        if not np.isfinite(values).all():
            raise self._caller.error_in(self.mechanism.apply, f"left NaN or infinity in {what}.")

    def measure(self, world: "Simulation") -> dict[str, Array]:
        """Return the mechanism's measures, each of shape () or (organisms,). None becomes NaN."""
        method = self.mechanism.measure
        now = Now(world, self._state(), world.step, self._key("measure", world.step))
        found = self._caller.call("measure", method, now)
        if not isinstance(found, Mapping) or not all(isinstance(n, str) and n for n in found):
            problem = f'must return a dict like {{"name": values}}, not {found!r:.60}.'
            raise self._caller.error_in(method, problem)
        try:
            return {name: _measured(name, value, len(now)) for name, value in found.items()}
        except ValueError as error:
            raise self._caller.error_in(method, f"returned the wrong thing: {error}") from None

    @property
    def memory(self) -> Arrays:
        """Return, by name, a view of each array that a mechanism keeps for organisms, by slot."""
        return {name: self._memory.rows[name] for name in self.mechanism.memory}

    @property
    def carried(self) -> Arrays:
        """Return the arrays of a mechanism's memory that a specimen carries, by name and by slot.

        Stores are left out, or each copy of the specimen would add to their total.
        """
        return {name: rows for name, rows in self.memory.items() if name not in self._stores}

    @property
    def actions(self) -> Arrays:
        """Return a view, by slot, of how much of each action every organism last chose.

        The amounts are inherited as memory is.
        """
        return {name: self._memory.rows[name] for name in self._actions}

    def arrays(self) -> Arrays:
        """Return a mechanism's memory, shared arrays, fields and journal, for a checkpoint."""
        shared = {
            f"{self._prefix}/shared/{n}": v
            for n, v in self._shared_layout.views(self._shared).items()
        }
        own = self._memory.arrays(f"{self._prefix}/memory") | shared | self._field_arrays()
        bites = by_field(f"{self._prefix}/bites", self._bites_of(self._clock.step))
        return own | bites | self.journal.arrays(self._prefix)

    def _field_arrays(self) -> Arrays:
        return {f"{self._prefix}/fields/{name}": each for name, each in self.fields.items()}

    def restore(self, arrays: Arrays) -> None:
        """Load a mechanism's state from a checkpoint, or refuse if it does not fit the class.

        It does not fit if the class now declares other arrays or genes than were saved.
        """
        with self._caller.restoring():
            if "organisms/id" in arrays:
                self._memory.restore(f"{self._prefix}/memory", arrays)
            self._shared_layout.fill(self._shared, f"{self._prefix}/shared", arrays)
            fill(self._field_arrays(), arrays)
            if (
                any(f"genes/{gene.key}" not in arrays for gene in self._genes)
                and "organisms/id" in arrays
            ):
                raise KeyError
            if self.applies:
                self.journal.restore(self._prefix, arrays, self._n_cells)
            self._restore_bites(arrays)

    def _restore_bites(self, arrays: Arrays) -> None:
        """Load the bites of a checkpoint's last step, which formats 1 to 3 do not have."""
        prefix, n_types = f"{self._prefix}/bites", len(self._roles.table.cell_types)
        if f"{prefix}/biter" in arrays:
            bites = fill_fields(prefix, np.zeros(len(arrays[f"{prefix}/biter"]), BITE), arrays)
            if np.any((bites["tooth"] >= n_types) | (bites["flesh"] >= n_types)):
                raise ValueError(prefix)
            self._stored_bites = {self._clock.step: bites}

    def _bites_of(self, step: int) -> Array:
        if step in self._stored_bites:
            return self._stored_bites[step]
        return self._bite_log.of_step(step)

    def _state(self) -> MechanismState:
        state = (self._memory.rows, self._shared, self.fields, self.actions)
        constants = (self._settings, self._gene_columns, self._data)
        return MechanismState(*state, *constants, self.journal, self._bites_of)

    def _key(self, purpose: str, step: int) -> int:
        return draws.key_for(self._seed, step, draws.named(f"{self._prefix}/{purpose}"))


def _measured(name: str, value: Any, n: int) -> Array:
    """Convert one value from a mechanism's `measure` method to float64, with NaN for None.

    Raise a ValueError unless it is one finite number, or one for each of the `n` organisms.
    """
    if value is None:
        return np.array(np.nan)
    values = numbers(f'the values of "{name}"', value, n).astype(np.float64)
    if not np.isfinite(values).all():
        raise ValueError(
            f'"{name}" holds NaN or infinity. Where it has no value, as when nobody is alive, '
            "give None."
        )
    return values


def measures_of(world: "Simulation", mechanisms: Sequence[RunningMechanism]) -> dict[str, Array]:
    """Return the measures of all these mechanisms, by name.

    Where two mechanisms use the same name, each puts its label in front, as in `flu.sick`.
    """
    try:
        found = [each.measure(world) for each in mechanisms]
    except MechanismError as error:
        add_step_to_message(error, world.step)
        raise
    named = unique_names([each.label for each in mechanisms], found)
    return {name: found[index][own_name] for name, (index, own_name) in named.items()}
