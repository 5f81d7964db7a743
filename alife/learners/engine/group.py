"""The organisms of one learner: its class, its memory, and the calls that a step makes for it."""

import inspect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from alife.errors import LearnerError
from alife.extensions.calling import Caller
from alife.extensions.declarations import State
from alife.extensions.loose_state import LooseState
from alife.extensions.memory import EVERYONE, Layout, Memory, renew
from alife.jit.draws import Clock, key_for, named
from alife.jit.schedule import Call, in_parts
from alife.learners.engine.built_in import BuiltIn, Kernel
from alife.learners.engine.finding import evolving
from alife.learners.engine.pools import Pools
from alife.learners.engine.turns import Cohort, Turns
from alife.learners.protocol import Learner
from alife.organisms.population import Population
from alife.scenario.schema.code_names import short_name
from alife.scenario.schema.organisms import Rival
from alife.settings import unusual
from alife.terms import FEATURES, N_FEATURES, SENSES, Array, Arrays


class Offer(NamedTuple):
    """What a world has for its learners."""

    population: Population
    clock: Clock
    signs: Sequence[str] = ()  # what the built-in ones see beyond the usual features
    senses: Sequence[str] = SENSES  # what any may ask for
    actions: Sequence[str] = ()
    files: Mapping[str, str] = {}


class Seating(NamedTuple):
    """Where a group finds its organisms in a world's turns."""

    index: int  # type: ignore[assignment]
    turns: Turns
    lessons: Turns  # the moves that newborns are primed with
    features: tuple[str, ...]  # all that `turns.seen` has
    n_parts: int


class LearnerGroup:
    """What is the same for a built-in learner and for a user's."""

    learner: Learner
    features: tuple[str, ...]
    loose_state: LooseState | None = None
    checksums: dict[str, int] = {}
    needs_speed = True  # whether only those that can move take a turn
    can_be_primed = trades = False

    def __init__(self, rival: Rival, kind: type[Learner], offer: Offer) -> None:
        self.rival, self.label, self._offer = rival, str(rival.label), offer
        self.caller = Caller(f'learner "{self.label}"', LearnerError, "Change `shared` in `learn`.")
        starts = {name: each.start for name, each in kind.settings.items()} | rival.settings
        self._genes = dict.fromkeys(evolving(kind), State())
        self.constants = {name: v for name, v in starts.items() if name not in self._genes}

    def _lay_out(self, own: Layout, shared: Layout) -> None:
        name = f"learners/{self.label}/{short_name(self.rival.name)}"
        population, clock = self._offer.population, self._offer.clock
        self.memory, self._shared_layout = Memory(own, population, clock, f"{name}/memory"), shared
        self.shared = shared.new_row(key_for(clock.seed, 0, named(f"{name}/shared")))
        self.follow(self.rival)

    def join(self, index: int, first_gene: int) -> None:
        """Become the world's learner number `index`, whose genes begin at this column."""
        self.memory.serve(index, {name: n for n, name in enumerate(self._genes, first_gene)})

    def seat(self, seating: Seating) -> None:
        """Take up the world's turns, which are made anew when it gains a learner."""
        self._seating = seating
        self._when = seating.turns.count[seating.index :]

    def follow(self, rival: Rival) -> None:
        """Take up a change in whether it learns, and in how much of that is inherited."""
        self.learning, self.inherit = bool(rival.learning), float(rival.inherit or 0)
        self.memory.inherit = self.inherit

    def choosing(self) -> list[Call]:
        raise NotImplementedError

    def studying(self) -> list[Call]:
        raise NotImplementedError

    def bargaining(self) -> list[Call]:
        return []

    def priming(self) -> list[Call]:
        return []

    def renewing(self) -> Call:
        """Return the call that gives memory to its newborns, and takes back that of its dead."""
        when = self._offer.population.view_of("n_changes")
        return Call(renew, self.memory, when=when, make_room=self._make_room)

    def _make_room(self) -> None:
        self.memory.make_room(self._offer.population.n_born)

    @property
    def has_members(self) -> bool:
        """Whether any organism has it. None has an invader that is yet to join the world."""
        return self.memory.learner != EVERYONE and len(self.memory.rows_in_use) > 0

    @property
    def settings(self) -> dict[str, float]:
        """The settings that do not evolve and are not at their defaults."""
        given = unusual(self.rival.name, self.rival.settings)
        return {name: value for name, value in given.items() if name not in self._genes}

    @property
    def indices(self) -> dict[str, range]:
        """The arrays that kernels index with, and their limits."""
        return {}

    def learned(self, rows: Array) -> Arrays:
        """Return views of what these rows of its memory hold, less the settings."""
        views = self.memory.layout.views(rows)
        return {name: view for name, view in views.items() if name not in self._genes}

    def shared_by(self, lineage: int, is_founding: bool = False) -> tuple[Arrays, bool]:
        """Return views of what a lineage shares, and whether the whole label shares the same."""
        return self._shared_views(self.shared), True

    def blanks(self) -> tuple[Arrays, Arrays]:
        """Return arrays like those of `learned` and `shared_by`, which belong to nobody."""
        own = self.learned(self.memory.layout.start.copy())
        return own, self._shared_views(self._shared_layout.start.copy())

    def explain(self, row: int, lineage: int) -> str:
        views = self.memory.layout.views(self.memory.rows)
        memory = {name: view[row].copy() for name, view in views.items()}
        memory |= {name: np.float32(value) for name, value in self.constants.items()}
        shared = {name: view[0].copy() for name, view in self.shared_by(lineage)[0].items()}
        return str(self.caller.call("explain", self.learner.explain, memory, shared))

    def arrays(self, index: int) -> Arrays:
        shared = {
            f"shared/{index}/{n}": view for n, view in self._shared_views(self.shared).items()
        }
        return self.memory.arrays(f"memory/{index}") | shared

    def restore(self, index: int, arrays: Arrays) -> None:
        self.memory.restore(f"memory/{index}", arrays)
        constants = {
            f"shared/{index}/{n}": v for n, v in self._shared_layout.views(self.shared).items()
        }
        self._shared_layout.fill(self.shared, f"shared/{index}", self._defaults(constants) | arrays)

    def _defaults(self, begun: Arrays) -> Arrays:
        """Return those of its shared arrays that a checkpoint need not hold."""
        return {}

    def _shared_views(self, shared: Array) -> Arrays:
        return self._shared_layout.views(shared)


class BuiltInGroup(LearnerGroup):
    learner: BuiltIn

    def __init__(self, rival: Rival, kind: type[BuiltIn], offer: Offer) -> None:
        super().__init__(rival, kind, offer)
        self.learner = learner = kind(offer.signs, self.constants)
        self._kernels, self.features = learner.kernels(), (*FEATURES, *offer.signs, *kind.also_sees)
        self.can_be_primed = kind.can_be_primed and self._kernels.study is not None
        self.trades = self._kernels.bargain is not None
        n = N_FEATURES + len(offer.signs)
        widths = n, -(-n // 8) * 8
        constants = {name: State(start=v, dtype="float64") for name, v in self.constants.items()}
        own = Layout(*(self._genes | learner.own_state(width) for width in widths))
        self._lay_out(own, Layout(*(learner.shared_state(width) | constants for width in widths)))
        self._pools = Pools(offer.population, *map(learner.pool_state, widths))
        self._cohorts = Cohort(), Cohort()  # for its turns, and for priming

    def seat(self, seating: Seating) -> None:
        super().seat(seating)
        for cohort, turns in zip(self._cohorts, (seating.turns, seating.lessons), strict=True):
            cohort.turns, cohort.learner = turns, seating.index
            cohort.is_priming = turns is seating.lessons
            cohort.n_parts = 1 if cohort.is_priming else seating.n_parts
            cohort.extra = seating.features.index(self.features[-1])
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
        """Return its part of a checkpoint. Bookmarks are stored as 0, and found again later."""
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
