"""A screen answers a browser's requests, and leaves all work on a world to its worker thread."""

import logging
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from threading import Lock

from pydantic import ValidationError

from alife.errors import AlifeError
from alife.jit.compiled import on_compile
from alife.web.protocol import LARGEST, SMALLEST, Answer, PageRequest, Payload, is_control
from alife.web.script import Download
from alife.web.snapshot import Focus, Snapshot
from alife.web.viewer import Viewer
from alife.web.worker import Worker

LONGEST_TICK = 0.25  # seconds
PATIENCE = 1.5  # seconds of waiting for the worker, after which the page says so
NONSENSE = "The page sent something that makes no sense. Load it again."

Job = Callable[[], str | None]  # which may return a line for the visitor


class Screen(ABC):
    """A screen answers a browser's requests, for the whole page or for the map alone in Mesa."""

    def __init__(self) -> None:
        self.viewer, self.worker = Viewer(), Worker()
        self.playing = False
        self.files: dict[
            str, tuple[str, Download]
        ] = {}  # the latest download of each kind, and its key
        self._snapshot: Snapshot | None = None  # the worker's latest
        self._focus = self.viewer.focus  # that the worker was last asked for
        self._message, self._is_error = "", False
        self._refusals: dict[str, str] = {}  # by the control that each is shown beside
        self._is_compiling = False
        self._sent: Payload = {}
        self._ticket: tuple[str, int] | None = None
        self._n_answers = self._n_jobs = 0
        self._asked_at = self._idle_at = time.perf_counter()
        self._lock = Lock()

    @abstractmethod
    def _look(self, focus: Focus) -> Snapshot | None:
        """Return a snapshot of all that the page shows of its world, or None with no usable world.

        This is called in the worker thread.
        """

    @abstractmethod
    def _tick(self, seconds: float) -> None:
        """Queue the work, such as steps, that falls due in the `seconds` between two requests."""

    def close(self) -> None:
        self.worker.stop()

    def file(self, key: str) -> Download | None:
        return next((file for own, file in [*self.files.values()] if own == key), None)

    def answer(self, message: object) -> Answer:
        """Do what a browser's request asks, and return what has changed on the page.

        A request whose action fails still gets an answer.
        """
        with self._lock:
            self.viewer.show(self._snapshot)
            self._guarded(partial(self._take_in, message))
            is_working = bool(self.worker.n_pending)  # read first, so no last snapshot is missed
            if self.viewer.show(self._snapshot) or not is_working:
                self._idle_at = time.perf_counter()
            picture, now = self.viewer.picture(), self._payloads() | {"is_working": is_working}
            changed = {
                name: each for name, each in now.items() if each != self._sent.get(name, ...)
            }
            self._sent |= changed
            self._n_answers += 1
            return Answer(changed | {"number": self._n_answers}, picture)

    def _take_in(self, message: object) -> None:
        request, before = PageRequest.model_validate(message), self._asked_at
        self._asked_at = time.perf_counter()
        width, height = (min(max(side, SMALLEST), LARGEST) for side in request.size)
        self.viewer.resize((width, height))
        if request.ticket and request.shown != self._n_answers:
            self._sent = {}
            self.viewer.redraw()
        is_repeat = request.ticket is not None and request.ticket == self._ticket
        self._ticket = request.ticket
        for name, arguments in () if is_repeat else request.actions:
            for owner in (self, self.viewer):
                if is_control(owner, name) and (self.viewer.snapshot or name == "open"):
                    getattr(owner, name)(*arguments)
        seconds = min(self._asked_at - before, LONGEST_TICK)
        self._tick(seconds)
        self.viewer.drift(seconds)
        if self.viewer.focus != self._focus:
            self._ask(lambda: None)

    def _payloads(self) -> Payload:
        is_slow = time.perf_counter() - self._idle_at > PATIENCE
        return self.viewer.payloads() | {
            "message": self._message,
            "is_error": self._is_error,
            "refusals": dict(self._refusals),
            "delay": ("compiling" if self._is_compiling else "working") if is_slow else None,
        }

    def _ask(self, job: Job, beside: str | None = None) -> None:
        """Queue a function for the page's worker thread to call.

        If it raises an AlifeError, the message is shown next to the control that `beside` names.
        """
        self._refusals.pop(beside or "", None)
        self._focus, self._n_jobs = self.viewer.focus, self._n_jobs + 1
        self.worker.submit(partial(self._work, job, beside, self._n_jobs))

    def _work(self, job: Job, beside: str | None, number: int) -> None:
        def look() -> None:
            self._snapshot = self._look(self.viewer.focus) or self._snapshot

        with on_compile(lambda _: setattr(self, "_is_compiling", True)):
            self._guarded(job, beside)
            if number == self._n_jobs:  # else a later job would outdate it
                self._guarded(look)
        self._is_compiling = False

    def _guarded(self, job: Job, beside: str | None = None) -> None:
        try:
            if message := job():
                self._say(message)
        except ValidationError:
            self._say(NONSENSE, is_error=True)
        except AlifeError as error:
            if beside:
                self._refusals[beside] = _without_key(str(error))
            else:
                self._say(str(error), is_error=True)
        except Exception as fault:
            logging.getLogger(__name__).exception("the page met a fault")
            name = type(fault).__name__
            self._say(f"Something failed ({name}). The server's log has more.", is_error=True)

    def _say(self, message: str, is_error: bool = False) -> None:
        self._message, self._is_error = message, is_error
        self.playing &= not is_error


def _without_key(reason: str) -> str:
    """Tidy an error message for the page, by dropping the scenario key that it starts with.

    Its first word is then capitalised.
    """
    reason = re.sub(r"^[\w.]+: ", "", reason)
    return re.sub(r"^[a-z]+\b(?![.-])", lambda word: word[0].title(), reason)
