"""All that a visitor does forms a tree of histories, in which any step can be visited again.

A history is an origin (a starting world) and a list of events. These are never dropped. Checkpoints
only make it quicker to reach a step, so they are dropped when memory is short.
"""

import copy
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Self

from alife.errors import AlifeError
from alife.scenario.keys.events import Event
from alife.scenario.reading.layers import flattened
from alife.web.counts import Counts
from alife.web.menu import CHECKPOINT_BYTES, Origin
from alife.web.species import SpeciesTree
from alife.world.checkpoint import SavedState
from alife.world.events import apply_before_log, describe_latest_event
from alife.world.simulation import Simulation

CHECKPOINT_EVERY = 100  # steps
WORTH_KEEPING = 10  # steps and events that a checkpoint must spare, where the visitor leaves


@dataclass(frozen=True, eq=False)
class History:
    """A history is a starting world and the events that the visitor has applied to it.

    A root has no events. Any other follows its parent up to a step, and there adds one event.
    """

    origin: Origin
    parent: "History | None" = None
    event: Event | None = None
    n_events: int = 0

    @property
    def step(self) -> int:
        """Return the step of a history's last event, where it leaves its parent, or else -1."""
        return self.event.at if self.event else -1

    @property
    def events(self) -> list[Event]:
        return [each.event for each in self.lineage() if each.event][::-1]

    def lineage(self) -> Iterator["History"]:
        """Yield this history, its parent, and so on back to the root."""
        history: History | None = self
        while history:
            yield history
            history = history.parent

    def up_to(self, step: int) -> "History":
        """Return the ancestor of this history that has only its events up to `step`, or itself."""
        return next(each for each in self.lineage() if each.step <= step)

    def fork_from(self, other: "History") -> int:
        """Return the step of the first event that only one of two histories has."""
        return min(each.step for each in {*self.lineage()} ^ {*other.lineage()})


class Moment(NamedTuple):
    """A moment is one step of one of a tab's histories, after any events at that step."""

    history: History
    step: int


class Checkpoint(NamedTuple):
    """A checkpoint holds in memory a tab's world at one step, with its tree of species."""

    state: SavedState
    species: SpeciesTree


class Histories:
    """This keeps one tab's tree of histories, and the world of the moment that the tab shows.

    Methods that can be undone take a `gesture`. Calls in a row with the same one are undone as one.
    """

    now: Moment
    world: Simulation
    species: SpeciesTree

    def __init__(self, on_world: Callable[[Simulation], None]) -> None:
        """Make an empty tree of histories for a tab of the page.

        The function `on_world` is called with each world that is made, before it takes a step.
        """
        self.counts: dict[History, Counts] = {}  # of every history, in the order of their making
        self.names: dict[History, str] = {}  # that the visitor has given
        self._on_world = on_world
        self._drafts: set[History] = set()  # that a slider or the brush went on from at once
        self._checkpoints: dict[Moment, Checkpoint] = {}  # the oldest first
        self._undos: list[tuple[Moment, str]] = []  # each with what was done from there
        self._redos: list[tuple[Moment, str]] = []
        self._gesture: object = None
        self._to_come: list[Event] = []  # the present history's events that the world has not met

    def copy(self, on_world: Callable[[Simulation], None]) -> Self:
        """Copy a tab's tree of histories, for a duplicated tab.

        The copy has no running world until `go(now)` is called on it.
        """
        self._keep_checkpoint(least=1)
        twin = type(self)(on_world)
        for name in ("counts", "names", "_drafts", "_checkpoints", "_undos", "_redos", "now"):
            setattr(twin, name, copy.copy(getattr(self, name)))
        return twin

    @property
    def origin(self) -> Origin | None:
        """Return the starting world of the history that a tab shows, or None if there is none."""
        return self.now.history.origin if self.counts else None

    @property
    def events(self) -> list[Event]:
        """Return the events that the visitor has caused, up to the step that the tab shows."""
        return self.now.history.up_to(self.now.step).events

    def last_step(self, history: History) -> int:
        return self.counts[history].last

    def listed(self) -> list[History]:
        """Return the histories that the page lists for a tab.

        Those that are only the beginning of another, or that a slider or brush passed through, are
        left out unless they are named or being shown.
        """
        continued = {
            each.parent
            for each in self.counts
            if each.parent and each.step == self.last_step(each.parent)
        }
        hidden = (continued | self._drafts) - {self.now.history, *self.names}
        return [each for each in self.counts if each not in hidden]

    def check_whole(self) -> None:
        if self.world.is_broken:
            raise AlifeError("A step failed half way. Undo, to go back to a sound world.")

    # What a visitor does

    def open(
        self, origin: Origin, deed: str, gesture: object = None, is_redraft: bool = False
    ) -> None:
        """Make a tab show a starting world at its first step.

        `deed` is the text by which Undo describes this. `is_redraft` says that the world replaces
        the one shown, whose history is then no longer listed if it has no events or steps.
        """
        root = next((each for each in self.counts if each.origin.choice == origin.choice), None)
        moment = Moment(root or History(origin), origin.opened.step)
        if self.counts:
            left = self.now.history
            self._travel(moment, deed, gesture)
            if is_redraft and not left.event and self.last_step(left) == left.origin.opened.step:
                self._drafts.add(left)
        else:
            self.go(moment)
        self._drafts.discard(moment.history)
        self._redos, self._gesture = [], gesture

    def look_at(self, history: History, step: int | None) -> None:
        """Make a tab show a step of one of its histories, or the nearest step that it has.

        None means the history's last step.
        """
        first, last = int(self.counts[history].steps[0]), self.last_step(history)
        moment = Moment(history, last if step is None else min(max(step, first), last))
        if moment != self.now or self.world.is_broken:
            is_same = history is self.now.history
            deed = "going to another step" if is_same else "going to another history"
            self._travel(moment, deed, "looking" if is_same else None)

    def advance(self, n_steps: int, gesture: object, seconds: float = inf) -> str | None:
        """Step a tab's world up to `n_steps` times, stopping early once `seconds` have passed.

        Return a message for the visitor about the last event on the way, or None.
        """
        self.check_whole()
        self._keep_undo(self.now, "", gesture)
        return self._run(self.now.step + n_steps, time.perf_counter() + seconds)

    def make_happen(self, event: Event, deed: str) -> str:
        """Apply a visitor's event to a tab's world, which starts a new history.

        The event must have been checked, and be for the present step. `deed` is the text by which
        Undo describes it. Return a message on what the event did.
        """
        self.check_whole()
        self._keep_checkpoint()
        left, parent = self.now, self.now.history.up_to(self.now.step)
        try:
            news = self._apply(event)
        except Exception:  # such as a user's learner may raise, with the event half done
            self.world.is_broken = True
            self.go(left)
            raise
        gesture = ("setting", *flattened(event.set)) if event.set else None
        if gesture and gesture == self._gesture and parent.parent:  # it takes the last one's place
            self._drafts |= {parent} if self.last_step(parent) == left.step else set()
            parent = parent.parent
        twins = (e for e in self.counts if e.parent is parent and _is_same(e.event, event))
        history = next(twins, None) or History(parent.origin, parent, event, parent.n_events + 1)
        self.counts.setdefault(history, self.counts[left.history].then(Counts.of(self.world)))
        self.now, self._to_come, self._redos = Moment(history, left.step), [], []
        self._drafts.discard(history)
        self._keep_undo(left, deed, gesture)
        return news

    def undo(self) -> str:
        return self._retrace("Undid", self._undos, self._redos) or "There is nothing to undo."

    def redo(self) -> str:
        return self._retrace("Redid", self._redos, self._undos) or "There is nothing to redo."

    def _retrace(
        self, verb: str, source: list[tuple[Moment, str]], sink: list[tuple[Moment, str]]
    ) -> str | None:
        if not source:
            return None
        (moment, deed), left = source[-1], self.now
        self.go(moment)
        source.pop()
        sink.append((left, deed))
        self._gesture = None
        first, last = sorted((left.step, moment.step))
        deed = deed or f"the run from step {first:,} to {last:,}"
        return f"{verb} {deed}. Now at step {moment.step:,}."

    def _travel(self, moment: Moment, deed: str, gesture: object) -> None:
        left = self.now
        self.go(moment)
        self._keep_undo(left, deed, gesture)

    def _keep_undo(self, moment: Moment, deed: str, gesture: object) -> None:
        if gesture is None or gesture != self._gesture:
            self._undos.append((moment, deed))
        self._gesture = gesture

    # Making the world of a moment

    def go(self, moment: Moment) -> None:
        """Make a tab show one step of one history, by rebuilding the world of that step.

        It is replayed from the nearest checkpoint, or else from the history's starting world.
        """
        self._keep_checkpoint()
        opened, events = moment.history.origin.opened, moment.history.events
        untouched = min([moment.step, *(each.at for each in events)])
        start = self._nearest_checkpoint(moment)
        if start is None or start.step < opened.step <= untouched:
            world = opened.world_by(untouched)
            species = opened.species.up_to(world.step)
        else:
            state, species = self._checkpoints[start]
            world, events = state.revive(), events[start.history.n_events :]
        self._on_world(world)
        self.world, self.species, self._to_come = world, species, events
        self.counts.setdefault(moment.history, opened.counts or Counts.of(world))
        self._complete_step(moment.history)
        self._run(moment.step)

    def _run(self, step: int, deadline: float = inf) -> str | None:
        """Step a tab's world to `step` or until a deadline, applying its history's events.

        The history grows if it ends before that step. Return a message about the last event, or
        None.
        """
        history, world, news = self.now.history, self.world, None
        while world.step < step:
            periods = [CHECKPOINT_EVERY, *self.species.periods(world)]
            periods += [self.counts[history].stride()] * (step > self.last_step(history))
            stops = [step, *(each.at for each in self._to_come[:1])]
            world.advance_some(min(min(stops) - world.step, *(n - world.step % n for n in periods)))
            self.species = self.species.after_steps(world)
            news = self._complete_step(history) or describe_latest_event(world) or news
            if time.perf_counter() > deadline:
                break
        return news

    def _complete_step(self, history: History) -> str | None:
        """Finish the step that a tab's world has just reached, by applying a history's events.

        That step becomes the one shown. If it is new it is counted for the charts, and now and then
        a checkpoint is kept. Return a message about the last event, or None.
        """
        step, news = self.world.step, None
        while self._to_come and self._to_come[0].at == step:
            news = self._apply(self._to_come.pop(0))
        self.now = Moment(history, step)
        if step > self.last_step(history):
            self.counts[history] = self.counts[history].then(Counts.of(self.world))
            self._drafts.discard(history)
        if step % CHECKPOINT_EVERY == 0:
            self._keep_checkpoint()
        return news

    def _apply(self, event: Event) -> str:
        first_id = self.world.population.next_id
        details = [each.detail for each in apply_before_log(self.world, event)]
        if event.place and (specimen := event.place.specimen):
            self.species = self.species.with_released(self.world, first_id, specimen.name)
        return f"At step {event.at:,}: {'; '.join(details)}."

    def _nearest_checkpoint(self, moment: Moment) -> Moment | None:
        last_steps, step = {}, moment.step  # at which each forebear still leads to the moment
        for each in moment.history.up_to(step).lineage():
            last_steps[each], step = step, each.step
        usable = (
            each for each in self._checkpoints if each.step <= last_steps.get(each.history, -1)
        )
        return max(usable, key=_distance, default=None)

    def _keep_checkpoint(self, least: int = WORTH_KEEPING) -> None:
        if not hasattr(self, "world") or self.world.is_broken:
            return
        here = Moment(self.now.history.up_to(self.now.step), self.now.step)
        nearest = self._nearest_checkpoint(here)
        first = here.history.origin.opened.step
        if abs(_distance(here) - (_distance(nearest) if nearest else first)) < least:
            return
        kept = self._checkpoints
        kept[here] = Checkpoint(SavedState.of(self.world), self.species)
        n_bytes = sum(each.state.n_bytes for each in kept.values())
        while n_bytes > CHECKPOINT_BYTES and len(kept) > 2:
            _, spared = max(
                enumerate(reversed(kept)), key=lambda pair: pair[0] / _roundness(pair[1])
            )
            n_bytes -= kept.pop(spared).state.n_bytes


def _is_same(one: Event | None, other: Event) -> bool:
    return one is not None and one.model_dump() == other.model_dump()


def _distance(moment: Moment) -> int:
    """Return how far into a tab's history a moment lies, as its step plus its number of events."""
    return moment.step + moment.history.n_events


def _roundness(moment: Moment) -> int:
    """Return how much a checkpoint deserves to be kept when memory is short, going by its step.

    The weight doubles with each factor of two in the number of checkpoint intervals up to that
    step, so old checkpoints thin out evenly.
    """
    n, rest = divmod(moment.step, CHECKPOINT_EVERY)
    return 1 if rest or not n else 2 * (n & -n)
