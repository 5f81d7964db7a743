"""The half of a page that only looks: the map, its camera and the card.

The browser sets the pace. It sends what the visitor has done, gets what has changed, and asks again
once it has drawn that. So a slow line gets fewer frames, and a closed tab takes no steps.

When an answer does not come, the browser sends the same request again. Its ticket keeps the actions
from being done twice, and `shown` tells that it has missed something and needs everything.
"""

import logging
import time
from collections.abc import Callable
from threading import Lock
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, validate_call

from alife.render.camera import Size
from alife.render.picture import Lens
from alife.watching.stage import Snapshot
from alife.watching.viewer import Viewer
from alife.web.sights import Sight, view

LONGEST_TICK = 0.25  # seconds
SMALLEST, LARGEST = 50, 2400  # pixels to a side of the picture
MAX_SENDERS = 50  # whose last tickets are remembered. Each load of the page is a new one.
NONSENSE = "The page sent something that makes no sense. Load it again."

Pixel = Annotated[int, Field(ge=-LARGEST, le=2 * LARGEST)]
Method = TypeVar("Method", bound=Callable[..., None])


def control(method: Method) -> Method:
    """Marks what a visitor may call. Its arguments are checked against their annotations."""
    checked: Any = validate_call(config=ConfigDict(allow_inf_nan=False))(method)
    checked.is_control = True
    return checked


class Request(BaseModel):
    size: Size
    actions: list[tuple[str, list[Any]]] = []  # controls, with their arguments
    ticket: tuple[Annotated[str, Field(max_length=40)], int] | None = None  # sender and number
    shown: int | None = None  # the number of the last answer that the sender has had


class Answer(NamedTuple):
    sights: Sight  # by name, those that have changed
    picture: bytes = b""
    file: bytes = b""


class Watch:
    """A world that is looked at. Until it has one, `viewer` is None."""

    def __init__(self) -> None:
        self.viewer: Viewer | None = None
        self._size: Size = (900, 400)
        self._sent: Sight = {}
        self._lens: Lens | None = None
        self._drawn: Snapshot | None = None
        self._card: Sight | None = None
        self._asked_at = time.perf_counter()
        self._n_answers = 0
        self._tickets: dict[str, int] = {}
        self._is_repeat = False  # whether the request in hand has been here before
        self._lock = Lock()

    def answer(self, message: object) -> Answer:
        """It always answers, since the browser waits for that."""
        with self._lock:
            return self._answer(message)

    def _answer(self, message: object) -> Answer:
        try:
            self._take_in(Request.model_validate(message))
        except ValidationError:
            self._say(NONSENSE)
        except Exception as fault:  # such as a user's learner may raise
            logging.getLogger(__name__).exception("the page met a fault")
            self._say(f"Something failed ({type(fault).__name__}). The server's log has more.")
        picture, now = self._picture(), self._sights()
        changed = {name: each for name, each in now.items() if each != self._sent.get(name, ...)}
        self._sent |= changed
        self._n_answers += 1
        return Answer(changed | {"number": self._n_answers}, picture)

    def close(self) -> None:
        if self.viewer:
            self.viewer.stop(patience=0)
        self._show(None)

    def _take_in(self, request: Request) -> None:
        width, height = (min(max(side, SMALLEST), LARGEST) for side in request.size)
        self._size = width, height
        if request.ticket and request.shown != self._n_answers:
            self._sent, self._drawn = {}, None
        self._is_repeat = request.ticket is not None and self._has_had(*request.ticket)
        self._catch_up()
        if self.viewer and self.viewer.camera.size != self._size:
            self.viewer.resize(self._size)
        for name, arguments in () if self._is_repeat else request.actions:
            is_control = getattr(getattr(type(self), name, None), "is_control", False)
            if is_control and (self.viewer or name == "open"):
                getattr(self, name)(*arguments)
        before, self._asked_at = self._asked_at, time.perf_counter()
        if self.viewer:
            self.viewer.tick(min(self._asked_at - before, LONGEST_TICK))

    def _has_had(self, sender: str, number: int) -> bool:
        last = self._tickets.pop(sender, -1)
        self._tickets = dict([*self._tickets.items(), (sender, max(last, number))][-MAX_SENDERS:])
        return number <= last

    def _catch_up(self) -> None:
        """With whatever has happened since the last request."""

    def _show(self, viewer: Viewer | None) -> None:
        self.viewer = viewer
        self._lens = self._drawn = self._card = None
        if viewer and viewer.camera.size != self._size:
            viewer.resize(self._size)

    def _say(self, error: str) -> None:
        if self.viewer:
            self.viewer.playing = False
            self.viewer.say(error, is_error=True)

    def _picture(self) -> bytes:
        """Empty if the last one still holds."""
        if (viewer := self.viewer) is None:
            return b""
        snapshot = viewer.snapshot
        if self._lens is None or not self._lens.fits(viewer.camera, snapshot.band_of_row):
            self._lens, self._drawn = Lens(viewer.camera, snapshot.band_of_row), None
        if snapshot is self._drawn:
            return b""
        self._drawn = snapshot
        return self._lens.png(snapshot.inked)

    def _sights(self) -> Sight:
        if self.viewer is None or self._lens is None:
            return {"view": None}
        viewer, snapshot = self.viewer, self.viewer.snapshot
        if snapshot.details:
            self._card = view.card(snapshot.details) | {"step": snapshot.step}
        elif self._card and viewer.lost and viewer.lost[0] == self._card["id"]:  # as an epitaph
            self._card = self._card | {"fate": viewer.lost[1] or "It is no longer in this world."}
        elif viewer.followed is None:  # and not while one is being looked for
            self._card = None
        is_turning = viewer.camera.globe and viewer.turning and viewer.tool == "look"
        shown = {
            "step": snapshot.step,
            "count": int(snapshot.history.by_band[-1].sum()),
            "has_organisms": snapshot.scenario.organisms is not None,
            "globe": viewer.camera.globe,
            "turning": viewer.turning,
            "colour": viewer.colour_by,
            "colourings": viewer.colourings,
            "legend": snapshot.legend._asdict(),
            "omens": view.omens(snapshot),
            "is_past": snapshot.ahead is not None,
            "message": viewer.message,
            "is_error": viewer.is_error,
            "is_working": viewer.is_working,
            "is_moving": viewer.playing or is_turning,
        }
        return {"view": shown, "overlay": view.overlay(self._lens, snapshot), "card": self._card}

    @property
    def _viewer(self) -> Viewer:
        """For the controls. Only `open` is called without one."""
        assert self.viewer is not None
        return self.viewer

    @control
    def zoom(
        self, factor: Annotated[float, Field(gt=0, le=100)], x: Pixel | None, y: Pixel | None
    ) -> None:
        self._viewer.zoom(factor, None if x is None or y is None else (x, y))

    @control
    def pan(self, right: Pixel, down: Pixel) -> None:
        self._viewer.turning &= not self._viewer.camera.globe  # or it would slip from the hand
        self._viewer.pan(right, down)

    @control
    def show_all(self) -> None:
        self._viewer.show_all()

    @control
    def project(self, globe: bool) -> None:
        if globe != self._viewer.camera.globe:
            self._viewer.switch_projection()

    @control
    def turn(self, turning: bool) -> None:
        self._viewer.turning = turning

    @control
    def colour(self, by: Annotated[int, Field(ge=0)]) -> None:
        if by < len(self._viewer.colourings):
            self._viewer.colour(self._viewer.colourings[by])
        else:
            self._say(NONSENSE)

    @control
    def pick(self, x: Pixel, y: Pixel, reach: Annotated[int, Field(ge=0, le=40)]) -> None:
        self._card = None
        self._viewer.say("")
        self._viewer.pick((x, y), reach)

    @control
    def pick_largest(self) -> None:
        owners = self._viewer.snapshot.inked.owners
        if owners is None or owners.max() < 0:
            self._viewer.say("There is no organism to follow.")
            return
        ids, sizes = np.unique(owners[owners >= 0], return_counts=True)
        self._viewer.follow(int(ids[sizes.argmax()]))
        self._viewer.close_in()

    @control
    def let_go(self) -> None:
        self._card = None
        self._viewer.follow(None)
        self._viewer.show_all()
