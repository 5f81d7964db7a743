"""The simulation behind the window or the page: stepping it, editing it, and going back."""

import time
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alife.errors import AlifeError
from alife.model import colours
from alife.model.checkpoint import SavedState
from alife.model.editing import painting, settings
from alife.model.editing.events import latest_event, make_happen
from alife.model.simulation import Simulation
from alife.model.turnover import Turnover
from alife.render.colouring import Inked, Legend, usual_among
from alife.render.projection import Lattice
from alife.scenario.schema.events import Event
from alife.scenario.schema.scenario import Scenario
from alife.terms import Array
from alife.watching import saving
from alife.watching.details import Details, details_of, fate_of
from alife.watching.history import History
from alife.watching.opening import Opened, rule_changes, rule_text

UNDO_BYTES = 500_000_000
UNDO_DEPTH = 200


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


class Moment(NamedTuple):
    saved: SavedState
    revision: int
    history: History
    events: tuple[Event, ...]


class Stage:
    """Only the worker's thread calls these methods. Some return a line for the user."""

    def __init__(self, opened: Opened) -> None:
        self._opened = opened
        self.show(opened.simulation)
        self.events: tuple[Event, ...] = ()
        self.colourings = colours.offered(self.simulation.scenario)
        self._colour_by = usual_among(self.colourings)
        self._followed: int | None = None
        self._fate = ""
        self._history = (opened.history or History.of(self.simulation)).up_to(self.simulation)
        self._past: list[Moment] = []
        self._future: list[Moment] = []
        # Each edit makes a new revision. Running does not, since a run can be made again.
        self._revisions = count(1)
        self._revision, self._saved = 0, {0}
        self._has_run = self._in_stroke = False

    def snapshot(self) -> Snapshot:
        simulation, scene = self.simulation, self.simulation.scene()
        return Snapshot(
            simulation.current,
            simulation.step,
            Lattice.of(scene),
            scene.band_of_row,
            *colours.coloured(simulation, scene, self._colour_by),
            self._history,
            self.events,
            simulation.learners.distinct_labels,
            self._followed,
            None if self._followed is None else details_of(simulation, self._followed),
            self._fate,
            self._revision not in self._saved,
        )

    def show(self, simulation: Simulation) -> None:
        """Another moment of the same world."""
        self.simulation = simulation
        simulation.listeners.append(self._note_fate)

    def colour(self, by: str) -> None:
        self._colour_by = by

    def follow(self, organism_id: int | None) -> None:
        self._followed, self._fate = organism_id, ""

    def advance(self, steps: int, seconds: float = float("inf")) -> str | None:
        """Take these steps, or as many as there is time for, and at least one."""
        self.check_whole()
        if not self._has_run:  # so that undo leads back to the drawing before it takes it apart
            self._remember()
        self._has_run, self._in_stroke = True, False
        deadline, news = time.perf_counter() + seconds, None
        for _ in range(steps):
            self.simulation.advance()
            self._history = self._history.up_to(self.simulation)
            news = latest_event(self.simulation) or news
            if time.perf_counter() > deadline:
                break
        return news

    def paint(self, cells: Array, live: bool, continuing: bool = False) -> None:
        """Draw or erase. The parts of one stroke are undone together."""
        self.check_whole()
        self._in_stroke &= continuing
        cells = painting.changeable(self.simulation, cells, live)
        if not cells.size:
            return
        if not self._in_stroke:
            self._remember()
        painting.paint(self.simulation, cells, live)
        self._edited()
        self._in_stroke = True

    def clear(self) -> None:
        self.paint(np.flatnonzero(self.simulation.ground.cells), live=False)

    def set_rule(self, text: str, band: int | None) -> str:
        self.check_whole()
        rule = rule_text(text)
        changes = rule_changes(self.simulation.current, rule, band)
        timeline = settings.changed(self.simulation, changes)
        self._remember()
        self.simulation.follow(timeline)
        self._edited()
        return f"The rule is now {rule}."

    def make_happen(self, event: Event) -> str:
        """`event` has been checked, and is for this step."""
        self.check_whole()
        self._remember()
        happenings = make_happen(self.simulation, event)
        self.events = (*self.events, event)
        self._edited()
        return f"At step {event.at:,}: {'; '.join(each.detail for each in happenings)}."

    def undo(self) -> str:
        return self._travel(self._past, self._future) or "There is nothing to undo."

    def redo(self) -> str:
        return self._travel(self._future, self._past) or "There is nothing to redo."

    def save(self, path: Path) -> str:
        self.check_whole()
        saving.save(self.simulation, self._opened, path)
        self._saved.add(self._revision)
        return f"Saved {path}"

    def check_whole(self) -> None:
        if self.simulation.is_broken:
            raise AlifeError("A step failed half way. Undo, to go back to a sound world.")

    def _edited(self) -> None:
        self._revision, self._has_run = next(self._revisions), False
        self._history = self._history.up_to(self.simulation)

    def _note_fate(self, turnover: Turnover) -> None:
        if self._followed is not None:
            self._fate = fate_of(turnover, self._followed) or self._fate

    def _now(self) -> Moment:
        return Moment(SavedState.of(self.simulation), self._revision, self._history, self.events)

    def _remember(self) -> None:
        now = self._now()
        depth = min(UNDO_DEPTH, max(UNDO_BYTES // now.saved.n_bytes, 1))
        self._past, self._future = [*self._past, now][-depth:], []

    def _travel(self, source: list[Moment], left_behind: list[Moment]) -> str | None:
        if not source:
            return None
        simulation = source[-1].saved.revive()
        if not self.simulation.is_broken:
            left_behind.append(self._now())
        self.show(simulation)
        _, self._revision, self._history, self.events = source.pop()
        self._has_run = self._in_stroke = False
        return f"Now at step {simulation.step:,}."
