"""Servers and a real Chromium, for the tests of the page and for its benchmark."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

LAPTOP = {"viewport": {"width": 1366, "height": 700}}
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True}
PATIENCE = 240_000  # milliseconds: enough for compiling on a busy machine
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


@contextmanager
def started(*arguments, **environment):
    """A Python module that serves, once it has said where. Yields that address and the process."""
    process = subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONUNBUFFERED": "1"} | environment,
    )
    try:
        addresses = (re.search(r"http://localhost:\d+", line) for line in process.stdout)
        address = next(filter(None, addresses), None)
        assert address, "the server ended without saying where it is"
        yield address[0], process
    finally:
        process.terminate()
        try:
            process.communicate(timeout=20)
        except subprocess.TimeoutExpired:
            process.kill()


def served(*arguments, **environment):
    return started("alife", "view", "--browser", "--port", 0, *arguments, **environment)


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "This needs `chromium` on the PATH. On Debian: apt-get install chromium"
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{each}" for each in QUIET)]
        yield playwright.chromium.launch(executable_path=path, args=flags)
