"""Open the page in the user's own browser, without showing its link to other users."""

import html
import os
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from threading import Thread, Timer

SECONDS_TO_OPEN = 30


@contextmanager
def shown_in_browser(url: str) -> Iterator[None]:
    """Open the page's link in a browser if there is a desktop.

    Without one, Python would start a text browser.
    """
    if sys.platform in ("win32", "darwin"):
        webbrowser.open(url)
        yield
    elif any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # Here a browser gets its address on a command line, which every user can list.
        with _file_that_leads_to(url) as path:
            if path:  # in a thread, since Python waits for some browsers to end
                Thread(target=webbrowser.open, args=[path.as_uri()], daemon=True).start()
            yield
    else:
        yield


@contextmanager
def _file_that_leads_to(url: str) -> Iterator[Path | None]:
    """Yield the path of a private, short-lived page that redirects to `url`, or None on failure."""
    path = None
    # A browser that is installed as a snap can read neither /tmp nor hidden folders.
    with suppress(OSError):
        descriptor, name = mkstemp(".html", "alife-page-", Path.home())
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">\n')
        path = Path(name)
    if path is None:
        yield None
        return
    removal = Timer(SECONDS_TO_OPEN, path.unlink, kwargs={"missing_ok": True})
    removal.start()
    try:
        yield path
    finally:
        removal.cancel()
        path.unlink(missing_ok=True)
