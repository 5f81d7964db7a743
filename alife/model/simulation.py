"""A running world: its clock, and the guard against a step that was broken off."""

import numpy as np

from alife.errors import AlifeError, LearnerError, MechanismError
from alife.extensions.calling import name_the_step
from alife.maps.atlas import Atlas
from alife.mechanisms.engine import measures_of
from alife.model.step import Happening, LawSet, Step, schedule_of
from alife.model.turnover import Lives
from alife.scenario.timeline.timeline import Timeline
from alife.terms import Array, Arrays


class Simulation(Lives):
    """This makes a world with nobody in it. `start.begin` and `checkpoint.restore` fill one."""

    def __init__(
        self,
        timeline: Timeline,
        law_set: LawSet,
        seed: int,
        cells: Array,
        rocks: Array,
        atlas: Atlas | None = None,
    ) -> None:
        """`rocks` are those that are no region's. A scenario with a geography needs its `atlas`."""
        super().__init__(timeline, law_set, seed, cells, rocks, atlas)
        self.listeners = []
        self.happenings: list[Happening] = []  # in the last step
        self.is_broken = False
        self.follow(timeline)

    def follow(self, timeline: Timeline) -> None:
        super().follow(timeline)
        self._phases = schedule_of(self)
        if self.land and self.land.rocks is not self.ground.rocks:
            self.cut(np.flatnonzero(self.land.rocks))
            self.ground.lay_rocks(self.land.rocks)

    def advance(self, pause_after: str | None = None) -> None:
        """Take a step, or the rest of a paused one. `pause_after` is the name of a phase."""
        self.check_whole()
        self.is_broken = True  # until shown otherwise: an interruption can come at any line
        if self.under_way is None:
            self.drop_dead()
            self.under_way = Step(self.step + 1, self.seed, self._phases)
            self.happenings = []
        if self._run_phases(self.under_way, pause_after):
            self.drop_dead()
            self.step, self.under_way = self.under_way.number, None
            self.close_step()
        self.is_broken = False

    def close_step(self) -> None:
        self.is_closing = True
        self.law_set.close_step(self)
        self.is_closing = False

    @property
    def is_only_automaton(self) -> bool:
        """Whether a step is one of the automaton and nothing else."""
        return not self.scenario.organisms and len(self._phases) == 1 and not self.under_way

    def advance_automaton(self, n_steps: int) -> None:
        """Take many steps at once, in a world that `is_only_automaton`."""
        self.check_whole()
        self.is_broken = True
        self.ground.automaton.advance_many(range(self.step + 1, self.step + 1 + n_steps))
        self.step, self.happenings = self.step + n_steps, []
        self.is_broken = False

    def _run_phases(self, step: Step, pause_after: str | None) -> bool:
        """Returns whether the step is complete."""
        try:
            while step.phases_left:
                phase = step.phases_left.popleft()
                phase.run(self, step)
                if phase.name == pause_after:
                    return False
        except (LearnerError, MechanismError) as error:
            name_the_step(error, step.number)
            raise
        return True

    def check_whole(self) -> None:
        if self.is_broken:
            raise AlifeError(
                "this world was interrupted in the middle of a step, so its state cannot be "
                "trusted. Make a new one, or load a checkpoint."
            )

    def check_between_steps(self) -> None:
        self.check_whole()
        if self.under_way:
            raise AlifeError("this world is paused in the middle of a step. Finish the step first.")

    def measures(self) -> Arrays:
        """What the mechanisms measure now: for each name, a number or one for each organism."""
        self.check_between_steps()
        self.drop_dead()
        return measures_of(self, self.mechanisms)
