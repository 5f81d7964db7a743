"""A running world: its steps, and the guard against a step that was broken off."""

from functools import cached_property, partial
from typing import Protocol

import numpy as np

from alife.automaton.engine import CELLS_IN_A_CALL, CELLS_PER_THREAD
from alife.errors import AlifeError, LearnerError, MechanismError
from alife.extensions.calling import name_the_step
from alife.jit import threads
from alife.jit.draws import tick
from alife.jit.schedule import Call, Schedule, Stage
from alife.laws.phases import stages_of
from alife.maps.atlas import Atlas
from alife.mechanisms import acting
from alife.mechanisms.engine import measures_of
from alife.scenario.schema.code_names import is_own
from alife.scenario.schema.organisms import Rival
from alife.scenario.timeline.timeline import Timeline
from alife.terms import PHASES, Array, Arrays
from alife.world.editing import events
from alife.world.turnover import Lives

# How much is done without a return to Python, where Ctrl-C is heard: some hundredths of a second.
ORGANISM_STEPS_AT_ONCE = 60_000
CELLS_LIKE_AN_ORGANISM = 25
STEPS_AT_ONCE_WITH_PYTHON = 8  # where a user's code may make each step slow


class Observer(Protocol):
    """One that looks at a world from within its compiled loop, as a log does."""

    def stages(self) -> list[Stage]:
        """Return the calls that look at the last step, before the next begins."""

    def note_setting(self) -> None:
        """Note the climate and the rocks of the steps last taken, which may be about to change."""

    def make_way(self) -> None:
        """Get ready for the world to gain a learner."""


class Simulation(Lives):
    """This makes a world with nobody in it. `start.begin` and `checkpoint.restore` fill one."""

    _observer: Observer | None = None

    def __init__(
        self, timeline: Timeline, seed: int, cells: Array, rocks: Array, atlas: Atlas | None = None
    ) -> None:
        super().__init__(timeline, seed, cells, rocks, atlas)
        self.happenings: list[events.Happening] = []  # in the steps that were last taken
        self.is_broken = self.is_paused = False
        self.follow(timeline)

    def follow(self, timeline: Timeline) -> None:
        super().follow(timeline)
        if self.land and self.land.rocks is not self.ground.rocks:
            self.cut(np.flatnonzero(self.land.rocks))
            self.ground.lay_rocks(self.land.rocks)

    def admit(self, invader: Rival) -> None:
        self.drop_dead()
        if self._observer:
            self._observer.make_way()
        super().admit(invader)

    def be_observed(self, observer: Observer) -> None:
        self._observer = observer
        self._forget_schedules()

    def advance(self, pause_after: str | None = None) -> None:
        """Take a step, or the rest of a paused one. `pause_after` is the name of a phase."""
        self._take_steps(1, pause_after)

    def advance_some(self, n_most: int) -> None:
        """Take from one step to so many: as many as can be taken at once."""
        self._take_steps(min(n_most, self._count_steps_at_once()), None)

    def advance_to(self, step: int) -> None:
        while self.step < step:
            self.advance_some(step - self.step)

    def _take_steps(self, n: int, pause_after: str | None) -> None:
        self.check_whole()
        self.is_broken = True  # until shown otherwise: an interruption can come at any line
        try:
            if not self.is_paused:
                self.drop_dead()
                self.happenings = []
                if self.species:
                    self.species.opened_step = self.step + 1
                n = events.open_steps(self, n)
            self.heredity.genomes.take_pool()
            end = self.schedule.end_of(pause_after) if pause_after else 0
            self.schedule.run(n, self._count_threads(), end)
        except (LearnerError, MechanismError) as error:
            name_the_step(error, self.step + 1)
            raise
        self.is_paused = bool(pause_after)
        if not self.is_paused:
            self._has_dead = False
            self._tell_listeners()
            self.close_step()
        self.is_broken = False

    def close_step(self) -> None:
        if self.scenario.events:
            if self._observer:
                self._observer.note_setting()
            events.close_step(self)

    @cached_property
    def schedule(self) -> Schedule:
        """Each mechanism comes after the phase that it names, even if that is left out."""
        if self.scenario.organisms:
            stages = stages_of(self.state, self.learners.groups, self._turnover_stages())
            stages += [*self._reviewing(), *acting.stages_of(self)]
        else:
            stages = self.ground.automaton.stages("grow")
        placed = [(PHASES.index(stage.phase), stage) for stage in stages]
        for each in (each for each in self.mechanisms if each.applies):
            stage = Stage(f"mechanism {each.label}", [Call(partial(each.apply, self))])
            placed.append((PHASES.index(each.mechanism.after), stage))
        stages = [stage for _, stage in sorted(placed, key=lambda pair: pair[0])]
        may_kill_last = any(m.applies and m.mechanism.after == "inherit" for m in self.mechanisms)
        burying = [Call(self.drop_dead)] * may_kill_last
        observing = self._observer.stages() if self._observer else []
        return Schedule([*observing, *stages, Stage("closing", [*burying, Call(tick, self.clock)])])

    def _reviewing(self) -> list[Stage]:
        if not (species := self.species):
            return []
        draw = lambda: species.draw_roots(self.field, self.roles_of)  # noqa: E731
        review = lambda: species.review(self.step + 1, self.field, self.roles_of)  # noqa: E731
        calls = [
            Call(draw, when=species.view_of("has_new_root")),
            Call(review, when=self.state.view_of("is_review_due")),
        ]
        return [Stage("inherit", calls)]

    def _forget_schedules(self) -> None:
        super()._forget_schedules()
        vars(self).pop("schedule", None)

    def _count_steps_at_once(self) -> int:
        n_cells = self.ground.rocks.size
        if self.scenario.organisms:
            n = ORGANISM_STEPS_AT_ONCE // (
                max(self.population.n, n_cells // CELLS_LIKE_AN_ORGANISM) + 20
            )
        else:
            n = CELLS_IN_A_CALL // max(n_cells, 10_000)
        calls_python = self.mechanisms or any(is_own(g.rival.name) for g in self.learners.groups)
        return max(min(n, STEPS_AT_ONCE_WITH_PYTHON) if calls_python else n, 1)

    def _count_threads(self) -> int:
        if not self.scenario.organisms:
            return threads.n_threads(self.ground.rocks.size, CELLS_PER_THREAD)
        return min(
            threads.n_threads(self.population.n, threads.ORGANISMS_PER_THREAD), self.state.n_parts
        )

    def check_whole(self) -> None:
        if self.is_broken:
            raise AlifeError(
                "this world was interrupted in the middle of a step, so its state cannot be "
                "trusted. Make a new one, or load a checkpoint."
            )

    def check_between_steps(self) -> None:
        self.check_whole()
        if self.is_paused:
            raise AlifeError("this world is paused in the middle of a step. Finish the step first.")

    def measures(self) -> Arrays:
        """Return what the mechanisms measure now: by name, a number or one for each organism."""
        self.check_between_steps()
        self.drop_dead()
        return measures_of(self, self.mechanisms)
