"""The moments that Undo and Redo lead to."""

from typing import NamedTuple

from alife.scenario.schema.events import Event
from alife.watching.history import History
from alife.watching.trail import Trail
from alife.watching.tree import Tree
from alife.world.checkpoint import SavedState

MAX_DEPTH = 200


class Story(NamedTuple):
    """How a world came to be as it is."""

    history: History
    tree: Tree
    trail: Trail | None = None  # only where one can go to any past step
    events: tuple[Event, ...] = ()  # that the user has made happen
    revision: int = 0  # each edit makes a new one. Running does not, since it can be done again.


class Moment(NamedTuple):
    saved: SavedState
    story: Story
    ahead: Story | None  # if it is a look at the past: the story that goes on from it
    deed: str = ""  # what lies between it and the next one, unless that is only running


def within(moments: list[Moment], max_bytes: int) -> list[Moment]:
    """As many of the latest as fit, and at least one. They share most of their waypoints."""
    sizes: dict[int, int] = {}
    for n, moment in enumerate(reversed(moments[-MAX_DEPTH:])):
        trail = (moment.ahead or moment.story).trail
        copies = [moment.saved, *(each.saved for each in (trail.waypoints if trail else ()))]
        sizes |= {id(each): each.n_bytes for each in copies if id(each) not in sizes}
        if n and sum(sizes.values()) > max_bytes:
            return moments[-n:]
    return moments[-MAX_DEPTH:]
