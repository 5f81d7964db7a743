"""The simulation behind the window or the page: stepping it, editing it, and going back."""

import time
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alife.errors import AlifeError
from alife.maps.overruled import overruled
from alife.render.colouring import Inked, Legend, usual_among
from alife.render.projection import Lattice
from alife.scenario.reading.layers import flattened
from alife.scenario.schema.events import Event
from alife.scenario.schema.scenario import Scenario
from alife.terms import Array
from alife.watching import saving
from alife.watching.details import Details, Habits, details_of, fate_of, habits_of
from alife.watching.history import History
from alife.watching.opening import Opened, rule_changes, rule_text
from alife.watching.trail import followed
from alife.watching.tree import Tree, grown, is_of
from alife.watching.undo import Moment, Story, within
from alife.world import colours
from alife.world.checkpoint import SavedState
from alife.world.editing import painting, settings
from alife.world.editing.events import latest_event, make_happen
from alife.world.simulation import Simulation
from alife.world.turnover import Turnover

UNDO_BYTES = 500_000_000


class Snapshot(NamedTuple):
    """All that is shown of one moment. It shares nothing with the running simulation."""

    scenario: Scenario
    step: int
    lattice: Lattice
    band_of_row: Array
    inked: Inked
    legend: Legend
    history: History  # up to this step
    events: tuple[Event, ...]  # that were made to happen here
    learners: list[str]
    followed: int | None
    details: Details | None  # None too if the one followed is dead
    fate: str  # how it ended, if so
    unsaved: bool
    ahead: Story | None  # if this is a look at the past
    tree: Tree
    lit: Habits | None  # of the species that is lit up
    cue: bool
    overruled: list[str]  # the keys of the bands that hold nowhere

    def label_of(self, band: int) -> tuple[str, str]:
        """Its name and its rule. One that would say nothing true or new is empty."""
        climate = self.scenario.climate
        if "rule" in self.overruled:
            return climate[band].name, ""
        return climate[band].name if len(climate) > 1 else "", climate[band].rule


class Stage:
    """Only the worker's thread calls these methods. Some return a line for the user."""

    def __init__(self, opened: Opened, max_bytes: int = UNDO_BYTES) -> None:
        self._opened, self._max_bytes = opened, max_bytes
        self.show(simulation := opened.simulation)
        self.colourings = colours.offered(simulation.scenario)
        self._colour_by = usual_among(self.colourings)
        self._followed: int | None = None
        self._lit: str | None = None
        self._fates: dict[int, str] = {}  # of the last that was followed to its end
        history = (opened.history or History.of(simulation)).up_to(simulation)
        self._story = Story(history, grown(opened.tree, simulation))
        self._ahead: Story | None = None
        self._past: list[Moment] = []
        self._future: list[Moment] = []
        self._revisions, self._saved = count(1), {0}
        self._doing: object = None  # more of the same is undone together with it

    @property
    def events(self) -> tuple[Event, ...]:
        return self._story.events

    def snapshot(self) -> Snapshot:
        simulation, scene, story = self.simulation, self.simulation.scene(), self._story
        tree, one = grown(story.tree, simulation), self._followed
        if lit := self._lit if self._lit in tree else None:
            is_lit = is_of(lit, simulation)
            picture = colours.lit_up(simulation, scene, lit, is_lit)
        else:
            picture = colours.coloured(simulation, scene, self._colour_by)
        return Snapshot(
            *(simulation.current, simulation.step, Lattice.of(scene), scene.band_of_row),
            *picture,
            history=story.history,
            events=story.events,
            learners=simulation.learners.distinct_labels,
            followed=one,
            details=None if one is None else details_of(simulation, one),
            fate="" if one is None else self._fate_of(one),
            unsaved=story.revision not in self._saved,
            ahead=self._ahead,
            tree=tree,
            lit=habits_of(simulation, lit, is_lit) if lit else None,
            cue=bool(simulation.biology.food and simulation.menu().cue),
            overruled=overruled(simulation.current, simulation.atlas),
        )

    def show(self, simulation: Simulation) -> None:
        """Another moment of the same world."""
        self.simulation = simulation
        simulation.listen(self._note_fate)

    def colour(self, by: str) -> None:
        self._colour_by, self._lit = by, None

    def light_up(self, species: str | None) -> None:
        self._lit = species

    def follow(self, organism_id: int | None) -> None:
        self._followed = organism_id

    def advance(self, steps: int, seconds: float = float("inf"), stretch: int = 0) -> str | None:
        """Take these steps, or as many as there is time for, and at least one.

        The steps of one `stretch` are undone together. They can be taken again, so Redo stays.
        """
        self.check_whole()
        if self._doing != ("running", stretch):
            self._remember(self._now())
        self._doing, self._ahead = ("running", stretch), None
        deadline, news, simulation = time.perf_counter() + seconds, None, self.simulation
        for _ in range(steps):
            simulation.advance()
            history, tree, trail, *_ = self._story
            tree = followed(tree, simulation)
            trail = trail and trail.up_to(simulation, tree)
            self._story = self._story._replace(
                history=history.up_to(simulation), tree=tree, trail=trail
            )
            news = latest_event(simulation) or news
            if time.perf_counter() > deadline:
                break
        return news

    def paint(self, cells: Array, live: bool, continuing: bool = False) -> None:
        """Draw or erase. The parts of one stroke are undone together."""
        self.check_whole()
        if self._doing == "stroke" and not continuing:
            self._doing = None
        cells = painting.changeable(self.simulation, cells, live)
        if not cells.size:
            return
        before = None if self._doing == "stroke" else self._now("the stroke")
        painting.paint(self.simulation, cells, live)
        self._edited(before, "stroke")

    def clear(self) -> None:
        self.paint(np.flatnonzero(self.simulation.ground.cells), live=False)

    def set_rule(self, text: str, band: int | None) -> str:
        self.check_whole()
        rule = rule_text(text)
        changes = rule_changes(self.simulation.current, rule, band)
        timeline = settings.changed(self.simulation, changes)
        before = self._now("the change of rule")
        self.simulation.follow(timeline)
        self._edited(before)
        return f"The rule is now {rule}."

    def make_happen(self, event: Event, deed: str) -> str:
        """`event` has been checked, and is for this step. Setting a key again replaces the last."""
        self.check_whole()
        doing = ("setting", *flattened(event.set)) if event.set else None
        is_again = doing is not None and doing == self._doing
        before = None if is_again else self._now(deed)
        happenings = make_happen(self.simulation, event)
        self._story = self._story._replace(events=(*self.events[: -1 if is_again else None], event))
        self._edited(before, doing)
        return f"At step {event.at:,}: {'; '.join(each.detail for each in happenings)}."

    def undo(self) -> str:
        return self._travel("Undid", self._past, self._future) or "There is nothing to undo."

    def redo(self) -> str:
        return self._travel("Redid", self._future, self._past) or "There is nothing to redo."

    def save(self, path: Path) -> str:
        self.check_whole()
        saving.save(self.simulation, self._opened, path)
        self._saved.add(self._story.revision)
        return f"Saved {path}"

    def check_whole(self) -> None:
        if self.simulation.is_broken:
            raise AlifeError("A step failed half way. Undo, to go back to a sound world.")

    def _edited(self, before: Moment | None, doing: object = None) -> None:
        if before:
            self._remember(before)
        history = self._story.history.up_to(self.simulation)
        self._story = self._story._replace(history=history, revision=next(self._revisions))
        self._doing, self._ahead, self._future = doing, None, []

    def _note_fate(self, turnover: Turnover) -> None:
        if self._followed is not None and (fate := fate_of(turnover, self._followed)):
            self._fates = {self._followed: fate}

    def _fate_of(self, organism_id: int) -> str:
        if organism_id >= self.simulation.population.next_id:
            return f"It is not yet born at step {self.simulation.step:,}."
        return self._fates.get(organism_id, "")

    def _now(self, deed: str = "") -> Moment:
        return Moment(SavedState.of(self.simulation), self._story, self._ahead, deed)

    def _remember(self, moment: Moment) -> None:
        self._past = within([*self._past, moment], self._max_bytes)

    def _travel(self, verb: str, source: list[Moment], left_behind: list[Moment]) -> str | None:
        if not source:
            return None
        moment, left_at = source[-1], self.simulation.step
        simulation = moment.saved.revive()
        if not self.simulation.is_broken:
            left_behind.append(self._now(moment.deed))
        source.pop()
        self.show(simulation)
        self._story, self._ahead, self._doing = moment.story, moment.ahead, None
        first, last = sorted((left_at, simulation.step))
        deed = moment.deed or f"the run from step {first:,} to {last:,}"
        return f"{verb} {deed}. Now at step {simulation.step:,}."
