"""A stage on which one can go to any past step, and branch from there."""

from alife.errors import InputError
from alife.past.replay import Past
from alife.store.layout import Layout
from alife.watching.opening import Opened
from alife.watching.stage import Stage
from alife.watching.trail import Trail


class StageWithPast(Stage):
    """Its past is made again from its events, so every edit must be one."""

    def __init__(self, opened: Opened, max_bytes: int) -> None:
        super().__init__(opened, max_bytes)
        trail = Trail.starting(self.simulation, self._story.tree, max_bytes // 2)
        self._story = self._story._replace(trail=trail)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def take_as_begun(self, stretch: int) -> None:
        """So that Undo takes back that stretch of running together with the opening."""
        self._doing = ("running", stretch)

    def go_to(self, step: int) -> None:
        """What lies ahead can still be gone to, until this world is stepped or edited."""
        whole = self._ahead or self._story
        assert whole.trail
        step = min(max(step, int(whole.history.steps[0])), int(whole.history.steps[-1]))
        if step == self.simulation.step and not self.simulation.is_broken:
            return
        trail = whole.trail if step >= whole.trail.first_step else self._stored(step, whole.trail)
        simulation, tree = trail.world_at(step, whole.events)
        if self._doing != "travel" and not self.simulation.is_broken:
            self._remember(self._now("going back in time"))
        self.show(simulation)
        events = tuple(each for each in whole.events if each.at <= step)
        history = whole.history.up_to(simulation)
        self._story = whole._replace(
            history=history, tree=tree, trail=trail.cut_at(step), events=events
        )
        self._ahead, self._doing = whole if step < whole.history.steps[-1] else None, "travel"

    def _stored(self, step: int, later: Trail) -> Trail:
        """From the run that it was opened from."""
        if self._opened.run is None or self._opened.made_by is None:
            raise InputError(
                f"this world was changed as it was opened, at step {later.first_step:,}."
            )
        folder, run = self._opened.run
        simulation = Past(Layout(folder), run).world_at(step)
        tree = {n: b._replace(last=min(b.last, step)) for n, b in self._opened.tree.items()}
        return Trail.starting(simulation, tree, later.max_bytes)
