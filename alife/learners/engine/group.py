"""Keep the memory of one learner's organisms, and build the calls that run them in a step."""

import inspect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from alife.errors import LearnerError
from alife.extensions.calling import Caller
from alife.extensions.declarations import State
from alife.extensions.loose_state import LooseState
from alife.extensions.memory import EVERYONE, Memory, RowLayout, States, renew
from alife.jit.draws import Clock, key_for, named
from alife.jit.schedule import Call, in_parts
from alife.jit.structs import enlarged
from alife.learners.engine.built_in import BuiltIn, Kernel
from alife.learners.engine.finding import evolving
from alife.learners.engine.turns import Cohort, Turns
from alife.learners.protocol import Learner
from alife.organisms.population import Population
from alife.scenario.keys.code import short_name
from alife.scenario.keys.organisms import Rival
from alife.settings import non_default
from alife.terms import FEATURES, N_FEATURES, NOBODY, SENSES, Array, Arrays

FEWEST_FREE = 64  # the free pools that there are at least, after making room


class Pools:
    """Holds a *pool* for each lineage, which is a row of memory that its members share.

    Kernels take the first free row, whose lineage is NOBODY.
    """

    def __init__(self, population: Population, states: States, padded: States) -> None:
        lineage = {"lineage": State(start=NOBODY, dtype="int64")}
        self.names, self._population = list(states), population
        self._layout = RowLayout({**states, **lineage}, {**padded, **lineage})
        self.rows = self._layout.start[:0]

    def make_room(self) -> None:
        """Free the pools of extinct lineages, and add rows until at least half are free."""
        self.rows[~self._is_in_use] = self._layout.start
        n_used = int(self._is_in_use.sum())
        self._enlarge(n_used + max(n_used, FEWEST_FREE))

    def found(self, lineage: int) -> None:
        """Give a new lineage a free pool."""
        if NOBODY not in self.rows["lineage"]:
            self.make_room()
        self.rows["lineage"][np.argmax(self.rows["lineage"] == NOBODY)] = lineage

    def of(self, lineage: int) -> Arrays:
        """Return one-row views of the arrays in a lineage's pool, by name, or {} if it has none."""
        found = np.flatnonzero(self.rows["lineage"] == lineage)
        return self._views(self.rows[found[0] :][:1]) if len(found) else {}

    def blank(self) -> Arrays:
        """Return a pool's arrays with their starting values, as copies that no lineage uses."""
        return self._views(self._layout.start.copy())

    def arrays(self, prefix: str) -> Arrays:
        """Return the pools of the living lineages, in order of lineage, for a checkpoint."""
        rows = self.rows[self._is_in_use]
        rows = rows[rows["lineage"].argsort()]
        pools = self._views(rows) | {"lineages": rows["lineage"]}
        return {f"{prefix}/{name}": each[None] for name, each in pools.items() if self.names}

    def restore(self, prefix: str, arrays: Arrays) -> None:
        if self.names:
            lineages = arrays[f"{prefix}/lineages"].ravel()
            self._enlarge(len(lineages))
            stored = arrays | {f"{prefix}/lineage": lineages}
            self._layout.fill(self.rows[: len(lineages)], prefix, stored)

    @property
    def _is_in_use(self) -> Array:
        population = self._population
        living = population.table["lineage"][population.order[: population.n]]
        return np.isin(self.rows["lineage"], living)

    def _enlarge(self, n_wanted: int) -> None:
        if n_wanted > (n_before := len(self.rows)):
            self.rows = enlarged(self.rows, n_wanted)
            self.rows[n_before:] = self._layout.start

    def _views(self, rows: Array) -> Arrays:
        return {name: self._layout.view(rows, name) for name in self.names}


class LearnerContext(NamedTuple):
    """Holds the parts of a world that its learners need."""

    population: Population
    clock: Clock
    signs: Sequence[str] = ()  # the features that built-in learners see beyond FEATURES
    senses: Sequence[str] = SENSES  # the features that a learner may name in `also_sees`
    actions: Sequence[str] = ()
    files: Mapping[str, str] = {}


class TurnPlaces(NamedTuple):
    """Holds the world's Turns, and the index by which a group finds its own organisms in them."""

    index: int  # type: ignore[assignment]
    turns: Turns
    lessons: Turns  # the moves that newborns are primed with
    features: tuple[str, ...]  # all that `turns.seen` has
    n_parts: int


class LearnerGroup:
    """A group holds the memory of one learner's organisms, and builds the calls that run them.

    `BuiltInGroup` runs a learner that ships, and `OwnGroup` runs a user's.
    """

    learner: Learner
    features: tuple[str, ...]
    loose_state: LooseState | None = None
    checksums: dict[str, int] = {}
    needs_speed = True  # whether only those that can move take a turn
    can_be_primed = trades = False

    def __init__(self, rival: Rival, kind: type[Learner], context: LearnerContext) -> None:
        self.rival, self.label, self._context = rival, str(rival.label), context
        self.caller = Caller(f'learner "{self.label}"', LearnerError, "Change `shared` in `learn`.")
        starts = {name: each.start for name, each in kind.settings.items()} | rival.settings
        self._genes = dict.fromkeys(evolving(kind), State())
        self.constants = {name: v for name, v in starts.items() if name not in self._genes}

    def _lay_out(self, own: RowLayout, shared: RowLayout) -> None:
        """Create the organisms' memory and the label's shared row, with these layouts."""
        name = f"learners/{self.label}/{short_name(self.rival.name)}"
        population, clock = self._context.population, self._context.clock
        self.memory, self._shared_layout = Memory(own, population, clock, f"{name}/memory"), shared
        self.shared = shared.new_row(key_for(clock.seed, 0, named(f"{name}/shared")))
        self.follow(self.rival)

    def join(self, index: int, first_gene: int) -> None:
        """Give the group its index in the world, and the column at which its genes begin."""
        self.memory.serve(index, {name: n for n, name in enumerate(self._genes, first_gene)})

    def seat(self, places: TurnPlaces) -> None:
        """Point the group at the world's Turns, which are replaced whenever a learner joins."""
        self._places = places
        self._when = places.turns.count[places.index :]

    def follow(self, rival: Rival) -> None:
        """Copy `learning` and `inherit` from the learner's scenario entry, which may change."""
        self.learning, self.inherit = bool(rival.learning), float(rival.inherit or 0)
        self.memory.inherit = self.inherit

    def choosing(self) -> list[Call]:
        """Return the calls that choose the organisms' moves."""
        raise NotImplementedError

    def studying(self) -> list[Call]:
        """Return the calls that learn from the outcomes of the moves."""
        raise NotImplementedError

    def bargaining(self) -> list[Call]:
        """Return the calls that set what each organism pays to its neighbour."""
        return []

    def priming(self) -> list[Call]:
        """Return the calls that teach newborns from their parents' last moves."""
        return []

    def renewing(self) -> Call:
        """Return the call that gives newborns a row of memory, and frees the rows of the dead."""
        when = self._context.population.view_of("n_changes")
        return Call(renew, self.memory, when=when, make_room=self._make_room)

    def _make_room(self) -> None:
        self.memory.make_room(self._context.population.n_born)

    @property
    def has_members(self) -> bool:
        """Return whether any organism has this learner, which is False before the group joins."""
        return self.memory.learner != EVERYONE and len(self.memory.rows_in_use) > 0

    @property
    def settings(self) -> dict[str, float]:
        """Return the settings that do not evolve and are not at their defaults."""
        given = non_default(self.rival.name, self.rival.settings)
        return {name: value for name, value in given.items() if name not in self._genes}

    @property
    def indices(self) -> dict[str, range]:
        """Return the valid range of each array whose values kernels use as indices, by name."""
        return {}

    def learned(self, rows: Array) -> Arrays:
        """Return views of the arrays in some rows of memory, by name, leaving out the genes."""
        views = self.memory.layout.views(rows)
        return {name: view for name, view in views.items() if name not in self._genes}

    def shared_by(self, lineage: int, is_founding: bool = False) -> tuple[Arrays, bool]:
        """Return views of a lineage's shared arrays, and whether they belong to the whole label.

        With `is_founding`, the lineage is new, and gets its own arrays if the learner keeps a set
        for each lineage.
        """
        return self._shared_views(self.shared), True

    def blanks(self) -> tuple[Arrays, Arrays]:
        """Return copies of an organism's own arrays and of the shared ones, at starting values."""
        own = self.learned(self.memory.layout.start.copy())
        return own, self._shared_views(self._shared_layout.start.copy())

    def explain(self, row: int, lineage: int) -> str:
        """Return the learner's account of what the organism with this row of memory has learned."""
        views = self.memory.layout.views(self.memory.rows)
        memory = {name: view[row].copy() for name, view in views.items()}
        memory |= {name: np.float32(value) for name, value in self.constants.items()}
        shared = {name: view[0].copy() for name, view in self.shared_by(lineage)[0].items()}
        return str(self.caller.call("explain", self.learner.explain, memory, shared))

    def arrays(self, index: int) -> Arrays:
        """Return the group's arrays for a checkpoint, named by its index in the world."""
        shared = {
            f"shared/{index}/{n}": view for n, view in self._shared_views(self.shared).items()
        }
        return self.memory.arrays(f"memory/{index}") | shared

    def restore(self, index: int, arrays: Arrays) -> None:
        """Fill the group's memory and shared row from a checkpoint's arrays."""
        self.memory.restore(f"memory/{index}", arrays)
        constants = {
            f"shared/{index}/{n}": v for n, v in self._shared_layout.views(self.shared).items()
        }
        self._shared_layout.fill(self.shared, f"shared/{index}", self._defaults(constants) | arrays)

    def _defaults(self, begun: Arrays) -> Arrays:
        """Return the starting values of the shared arrays that a checkpoint need not hold."""
        return {}

    def _shared_views(self, shared: Array) -> Arrays:
        return self._shared_layout.views(shared)


class BuiltInGroup(LearnerGroup):
    """Runs the organisms of a built-in learner, whose kernels the schedule calls directly."""

    learner: BuiltIn

    def __init__(self, rival: Rival, kind: type[BuiltIn], context: LearnerContext) -> None:
        super().__init__(rival, kind, context)
        self.learner = learner = kind(context.signs, self.constants)
        self._kernels, self.features = (
            learner.kernels(),
            (*FEATURES, *context.signs, *kind.also_sees),
        )
        self.can_be_primed = kind.can_be_primed and self._kernels.study is not None
        self.trades = self._kernels.bargain is not None
        n = N_FEATURES + len(context.signs)
        widths = n, -(-n // 8) * 8
        constants = {name: State(start=v, dtype="float64") for name, v in self.constants.items()}
        own = RowLayout(*(self._genes | learner.own_state(width) for width in widths))
        self._lay_out(
            own, RowLayout(*(learner.shared_state(width) | constants for width in widths))
        )
        self._pools = Pools(context.population, *map(learner.pool_state, widths))
        self._cohorts = Cohort(), Cohort()  # for its turns, and for priming

    def seat(self, places: TurnPlaces) -> None:
        super().seat(places)
        for cohort, turns in zip(self._cohorts, (places.turns, places.lessons), strict=True):
            cohort.turns, cohort.learner = turns, places.index
            cohort.is_priming = turns is places.lessons
            cohort.n_parts = 1 if cohort.is_priming else places.n_parts
            cohort.extra = places.features.index(self.features[-1])
        self._point_at_arrays()

    def choosing(self) -> list[Call]:
        return self._calls(self._kernels.choose, self._cohorts[0])

    def studying(self) -> list[Call]:
        return self._calls(self._kernels.study, self._cohorts[0]) * self.learning

    def bargaining(self) -> list[Call]:
        return self._calls(self._kernels.bargain, self._cohorts[0]) * self.learning

    def priming(self) -> list[Call]:
        return self._calls(self._kernels.study, self._cohorts[1]) * self.can_be_primed

    def _calls(self, kernel: Kernel | None, cohort: Cohort) -> list[Call]:
        """Return the calls of a kernel: one for each part if it takes a `part`, else just one."""
        if kernel is None:
            return []
        when = cohort.turns.count[cohort.learner :]
        if "part" in inspect.signature(kernel).parameters:
            return in_parts(kernel, cohort, cohort.n_parts, when=when)
        return [Call(kernel, cohort, when=when, make_room=self._free_pools)]

    def _make_room(self) -> None:
        super()._make_room()
        self._point_at_arrays()

    def _free_pools(self) -> None:
        self._pools.make_room()
        self._point_at_arrays()

    def _point_at_arrays(self) -> None:
        """Give the cohorts the current arrays, which are replaced whenever they grow."""
        for cohort in self._cohorts:
            cohort.memory, cohort.shared = self.memory.rows, self.shared
            cohort.pools = self._pools.rows

    @property
    def indices(self) -> dict[str, range]:
        return self.learner.indices(len(self.learner.names))

    def learned(self, rows: Array) -> Arrays:
        views = super().learned(rows)
        return {name: view for name, view in views.items() if name not in self.learner.bookmarks}

    def shared_by(self, lineage: int, is_founding: bool = False) -> tuple[Arrays, bool]:
        if not self._pools.names:
            return super().shared_by(lineage)
        if is_founding:
            self._pools.found(lineage)
            self._point_at_arrays()
        return self._pools.of(lineage), False

    def blanks(self) -> tuple[Arrays, Arrays]:
        own, shared = super().blanks()
        return own, shared | self._pools.blank()

    def arrays(self, index: int) -> Arrays:
        """Return the group's arrays for a checkpoint, with each cached index of a pool set to 0."""
        left_out = {f"memory/{index}/{name}" for name in self.learner.bookmarks}
        arrays = super().arrays(index) | self._pools.arrays(f"shared/{index}")
        return {name: np.zeros_like(a) if name in left_out else a for name, a in arrays.items()}

    def restore(self, index: int, arrays: Arrays) -> None:
        super().restore(index, arrays)
        for name, limits in self.indices.items():
            kept = [
                views[name]
                for views in (self.learned(self.memory.rows), self._shared_views(self.shared))
                if name in views
            ]
            if not all(np.isin(each, limits).all() for each in kept):
                raise ValueError(name)
        for name in self.learner.bookmarks:
            self.memory.rows[name] = 0
        self._pools.restore(f"shared/{index}", arrays)
        self._point_at_arrays()

    def _defaults(self, begun: Arrays) -> Arrays:
        # Up to format 3, `ecology` kept the last two only if it could have a famine.
        optional = (*self.constants, "plenty", "had_famine")
        return {name: view for name, view in begun.items() if name.rpartition("/")[2] in optional}

    def _shared_views(self, shared: Array) -> Arrays:
        views = super()._shared_views(shared)
        return {name: view for name, view in views.items() if name not in self.constants}
