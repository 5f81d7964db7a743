"""Servers and a real Chromium, for the tests of the page and for its benchmark."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

LAPTOP = {"viewport": {"width": 1366, "height": 700}}
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True}
PATIENCE = 240_000  # milliseconds: enough for compiling on a busy machine
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


class Outside(ThreadingTCPServer):
    """A proxy that stands for the internet. It notes each call, and passes none on."""

    def __init__(self):
        calls = self.calls = []

        class Handler(StreamRequestHandler):
            def handle(self):
                calls.append(self.rfile.readline().decode())

        super().__init__(("127.0.0.1", 0), Handler)
        address = f"http://127.0.0.1:{self.server_address[1]}"
        proxies = {"http_proxy": address, "https_proxy": address, "no_proxy": "localhost,127.0.0.1"}
        self.environment = proxies | {name.upper(): value for name, value in proxies.items()}
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


@contextmanager
def started(*arguments, **environment):
    """A Python module that serves, once it has said where. Yields that address and the process."""
    process = subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"PYTHONUNBUFFERED": "1"} | environment,
    )
    try:
        for line in process.stdout:
            print(line, end="", file=sys.stderr)
            if address := re.search(r"http://localhost:\d+", line):
                break
        assert address, "the server ended without saying where it is"
        Thread(target=sys.stderr.writelines, args=[process.stdout], daemon=True).start()
        yield address[0], process
    finally:
        process.terminate()
        try:
            process.wait(timeout=20)
        except subprocess.TimeoutExpired:
            process.kill()


def served(*arguments, **environment):
    return started("alife", "view", "--browser", "--port", 0, *arguments, **environment)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def chromium():
    """It can look up no name but localhost."""
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "This needs `chromium` on the PATH. On Debian: apt-get install chromium"
    expect.set_options(timeout=PATIENCE)
    flags = ["--no-first-run", "--no-proxy-server", *(f"--disable-{each}" for each in QUIET)]
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


class Visitor:
    """A tab, worked by what its controls say."""

    def __init__(self, browser, address, device=LAPTOP):
        self.page = page = browser.new_context(**device).new_page()
        self.faults = []  # errors of its scripts, and requests to other sites
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", self.faults.append)
        page.on("request", lambda request: self._note(request.url))
        page.goto(address)

    def _note(self, url):
        if not re.match(r"(blob:)?http://localhost:|data:", url):
            self.faults.append(url)

    def leave(self):
        """Closing its context alone would be a crash, of which the server hears nothing."""
        if not self.page.is_closed():
            with self.page.expect_event("close"):
                self.page.close(run_before_unload=True)
        self.page.context.close()

    def button(self, name):
        return self.page.locator(".alife").get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def turn_to(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def enter(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def number(self, name):
        return int(self.page.locator(f".alife .{name}").inner_text().replace(",", ""))

    def wait_for_step(self, step):
        shown = "document.querySelector('.alife .step')?.innerText.replaceAll(',', '')"
        self.page.wait_for_function(f"{shown} >= {step}")

    def restart_paused(self):
        """A scenario opens playing, so only thus is it at a known step."""
        self.wait_for_step(1)
        self.press("Pause")
        self.button("Play").wait_for()
        self.press("Restart")
        self.page.locator(".alife .step").get_by_text("0", exact=True).wait_for()

    def step(self, n=1):
        first = self.number("step") + 1
        for step in range(first, first + n):
            self.press("Step")
            self.wait_for_step(step)

    def spot(self, across, down):
        """From shares of the map's width and height."""
        box = self.page.locator(".alife .frame").bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, start, end):
        self.page.mouse.move(*self.spot(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(*end), steps=4)
        self.page.mouse.up()

    def picture(self):
        return self.page.locator(".alife canvas").evaluate("(canvas) => canvas.toDataURL()")

    @contextmanager
    def redrawing(self):
        """What is done within must change the picture."""
        before = self.picture()
        yield
        differs = "(before) => document.querySelector('.alife canvas').toDataURL() !== before"
        self.page.wait_for_function(differs, arg=before, polling=50)

    def download(self, name):
        self.turn_to("Keep")
        with self.page.expect_download() as download:
            self.press(name)
        path = Path(download.value.suggested_filename)
        download.value.save_as(path)
        return path
