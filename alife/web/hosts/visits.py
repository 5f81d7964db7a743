"""A server's visits, one for each tab. A visit outlasts its tab until its room is needed."""

import time
from threading import Lock

from alife.errors import AlifeError
from alife.web.menu import Menu
from alife.web.shelf import has_room_for
from alife.web.spectator import Answer
from alife.web.visit import Visit

MAX_VISITS = 50
GRACE = 600  # seconds of silence, after which a visit may have to make room


class Visits:
    def __init__(self, menu: Menu) -> None:
        self._menu, self._lock = menu, Lock()
        self._visits: dict[str, tuple[Visit, float]] = {}  # the one heard from longest ago first

    def answer(self, name: str, message: object) -> Answer:
        with self._lock:
            visit = self._visits.pop(name)[0] if name in self._visits else self._admit()
            self._visits[name] = visit, time.monotonic()
        return visit.answer(message)

    def _admit(self) -> Visit:
        """Memory is given back slowly, so one that leaves is taken to make room for one."""
        is_crowded = len(self._visits) >= MAX_VISITS
        if self._visits and (is_crowded or not has_room_for(self._menu.first_scenario)):
            name, (visit, heard_at) = next(iter(self._visits.items()))
            if time.monotonic() - heard_at < GRACE:
                raise AlifeError(
                    f"The server is full: it has {len(self._visits)} worlds, and "
                    f"{'takes no more' if is_crowded else 'memory for no more'}. This tab gets one "
                    f"when another has been closed for {GRACE // 60} minutes."
                )
            del self._visits[name]
            visit.close()
        return Visit(self._menu)
