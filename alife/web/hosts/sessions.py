"""A server keeps a session for each tab, and drops an idle one only to make room for another."""

import time
from threading import Lock

from alife.errors import AlifeError
from alife.web.menu import Menu, has_room_for
from alife.web.script import Download
from alife.web.session import Session

MAX_SESSIONS = 50
GRACE = 600  # seconds of silence, after which a session may have to make room


class Sessions:
    """This holds the server's session for each browser tab, by a name that the tab chooses."""

    def __init__(self, menu: Menu) -> None:
        self._menu, self._lock = menu, Lock()
        self._sessions: dict[str, tuple[Session, float]] = {}  # the longest silent first

    def named(self, name: str, original: str | None = None) -> Session:
        """Return the session of the browser tab with this name, making one if the tab is new.

        If a new tab is a duplicate, `original` names the session to copy, if that still exists.
        """
        with self._lock:
            if name in self._sessions:
                session, _ = self._sessions.pop(name)
            else:
                self._make_room()
                session = Session(self._menu, self._sessions.get(original or "", [None])[0])
            self._sessions[name] = session, time.monotonic()
        return session

    def file(self, key: str) -> Download | None:
        with self._lock:
            return next(filter(None, (s.file(key) for s, _ in self._sessions.values())), None)

    def _make_room(self) -> None:
        # Memory is given back slowly, so one that leaves is taken to make room for one.
        is_crowded = len(self._sessions) >= MAX_SESSIONS
        if self._sessions and (is_crowded or not has_room_for(self._menu.first.scenario)):
            name, (session, heard_at) = next(iter(self._sessions.items()))
            if time.monotonic() - heard_at < GRACE:
                raise AlifeError(
                    f"The server is full: it has {len(self._sessions)} worlds, and "
                    f"{'takes no more' if is_crowded else 'memory for no more'}. This tab gets one "
                    f"when another has been closed for {GRACE // 60} minutes."
                )
            del self._sessions[name]
            session.close()
