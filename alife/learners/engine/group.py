"""Keep the memory of one learner's organisms, and build the calls that run them in a step."""

import inspect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from alife.errors import LearnerError
from alife.extensions.calling import Caller
from alife.extensions.declarations import State
from alife.extensions.layout import RowLayout, States
from alife.extensions.loose_state import LooseState
from alife.extensions.memory import EVERYONE, Memory, renew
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
    """Holds a row of a learner's memory for each lineage, which the lineage's members share.

    Such a row is called a *pool*. A free row has NOBODY as its lineage, and kernels claim the
    first.
    """

    def __init__(self, population: Population, states: States, padded: States) -> None:
        lineage = {"lineage": State(start=NOBODY, dtype="int64")}
        self.names, self._population = list(states), population
        self._layout = RowLayout({**states, **lineage}, {**padded, **lineage})
        self.rows = self._layout.start[:0]

    def make_room(self) -> None:
        """Make room in the table of memory that lineages share, so that at least half is free.

        The rows of extinct lineages are freed first, and then more rows are added if need be.
        """
        self.rows[~self._is_in_use] = self._layout.start
        n_used = int(self._is_in_use.sum())
        self._enlarge(n_used + max(n_used, FEWEST_FREE))

    def found(self, lineage: int) -> None:
        """Give a new lineage a free row in which to keep the memory that its members share."""
        if NOBODY not in self.rows["lineage"]:
            self.make_room()
        self.rows["lineage"][np.argmax(self.rows["lineage"] == NOBODY)] = lineage

    def of(self, lineage: int) -> Arrays:
        """Return the arrays of memory that one lineage shares, by name, or {} if it has none.

        Each is a view with one row.
        """
        found = np.flatnonzero(self.rows["lineage"] == lineage)
        return self._views(self.rows[found[0] :][:1]) if len(found) else {}

    def blank(self) -> Arrays:
        """Return fresh copies of the arrays that a lineage shares, at their starting values."""
        return self._views(self._layout.start.copy())

    def arrays(self, prefix: str) -> Arrays:
        """Return each living lineage's shared memory, in order of lineage, for a checkpoint."""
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
    """Tells one learner where to find its organisms' observations and moves.

    All of a world's learners share the arrays in `turns`, and `index` is this learner's number.
    """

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
        """Allocate a learner's memory: a row for each organism, and one row that they share."""
        name = f"learners/{self.label}/{short_name(self.rival.name)}"
        population, clock = self._context.population, self._context.clock
        self.memory, self._shared_layout = Memory(own, population, clock, f"{name}/memory"), shared
        self.shared = shared.new_row(key_for(clock.seed, 0, named(f"{name}/shared")))
        self.follow(self.rival)

    def join(self, index: int, first_gene: int) -> None:
        """Tell a learner its number in the world, and its first column in the table of genes."""
        self.memory.serve(index, {name: n for n, name in enumerate(self._genes, first_gene)})

    def seat(self, places: TurnPlaces) -> None:
        """Point a learner at the world's arrays of observations and moves.

        Those arrays are replaced whenever another learner joins the world.
        """
        self._places = places
        self._when = places.turns.count[places.index :]

    def follow(self, rival: Rival) -> None:
        """Read from a learner's scenario entry whether it learns, and how much memory is inherited.

        Both can change during a run.
        """
        self.learning, self.inherit = bool(rival.learning), float(rival.inherit or 0)
        self.memory.inherit = self.inherit

    def choosing(self) -> list[Call]:
        """Return the calls in a step by which this learner chooses its organisms' moves."""
        raise NotImplementedError

    def studying(self) -> list[Call]:
        """Return the calls in a step by which this learner learns from its organisms' moves."""
        raise NotImplementedError

    def bargaining(self) -> list[Call]:
        """Return the calls in a step by which this learner sets payments between neighbours."""
        return []

    def priming(self) -> list[Call]:
        """Return the calls in a step that teach a learner's newborns their parents' last moves."""
        return []

    def renewing(self) -> Call:
        """Return the call in a step that gives newborns a row of this learner's memory.

        It also frees the rows of the dead.
        """
        when = self._context.population.view_of("n_changes")
        return Call(renew, self.memory, when=when, make_room=self._make_room)

    def _make_room(self) -> None:
        self.memory.make_room(self._context.population.n_born)

    @property
    def has_members(self) -> bool:
        """Return whether any organism has this learner. None does before it joins a world."""
        return self.memory.learner != EVERYONE and len(self.memory.rows_in_use) > 0

    @property
    def settings(self) -> dict[str, float]:
        """Return those of a learner's settings that do not evolve and differ from the default."""
        given = non_default(self.rival.name, self.rival.settings)
        return {name: value for name, value in given.items() if name not in self._genes}

    @property
    def indices(self) -> dict[str, range]:
        """Return, by name, the valid range of each array of indices in a learner's memory."""
        return {}

    def learned(self, rows: Array) -> Arrays:
        """Return what some organisms have learned, as named views of their rows of memory.

        The rows also hold genes, which are left out.
        """
        views = self.memory.layout.views(rows)
        return {name: view for name, view in views.items() if name not in self._genes}

    def shared_by(self, lineage: int, is_founding: bool = False) -> tuple[Arrays, bool]:
        """Return views of the learner's memory that a lineage shares, and whether others share it.

        The second result is true if one copy serves the whole label. If the learner keeps a copy
        for each lineage instead, `is_founding` says that this lineage is new and must be given one.
        """
        return self._shared_views(self.shared), True

    def blanks(self) -> tuple[Arrays, Arrays]:
        """Return a learner's memory as it starts: one organism's arrays, and the shared ones.

        Both are copies.
        """
        own = self.learned(self.memory.layout.start.copy())
        return own, self._shared_views(self._shared_layout.start.copy())

    def explain(self, row: int, lineage: int) -> str:
        """Return text in which a learner describes what one of its organisms has learned."""
        views = self.memory.layout.views(self.memory.rows)
        memory = {name: view[row].copy() for name, view in views.items()}
        memory |= {name: np.float32(value) for name, value in self.constants.items()}
        shared = {name: view[0].copy() for name, view in self.shared_by(lineage)[0].items()}
        return str(self.caller.call("explain", self.learner.explain, memory, shared))

    def arrays(self, index: int) -> Arrays:
        """Return a learner's memory for a checkpoint, named by `index`, its number in the world."""
        shared = {
            f"shared/{index}/{n}": view for n, view in self._shared_views(self.shared).items()
        }
        return self.memory.arrays(f"memory/{index}") | shared

    def restore(self, index: int, arrays: Arrays) -> None:
        """Load a learner's memory, both private and shared, from a checkpoint's arrays."""
        self.memory.restore(f"memory/{index}", arrays)
        constants = {
            f"shared/{index}/{n}": v for n, v in self._shared_layout.views(self.shared).items()
        }
        self._shared_layout.fill(self.shared, f"shared/{index}", self._defaults(constants) | arrays)

    def _defaults(self, begun: Arrays) -> Arrays:
        """Return starting values for those of a learner's arrays that a checkpoint may lack."""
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
        """Return the calls in a step that run one of a learner's kernels on its organisms.

        A kernel that takes a `part` number gets a call for each thread's share of the organisms.
        Any other gets one call.
        """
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
        """Point a learner's kernels at its arrays of memory, which are replaced when they grow."""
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
        """Return a built-in learner's memory for a checkpoint, with what its lineages share.

        Each organism's cached index of its lineage's row is saved as 0.
        """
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
