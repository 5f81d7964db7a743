"""Servers and a real Chromium, for the tests of the page and for its benchmark."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit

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


class Relay(ThreadingHTTPServer):
    """Stands between a tab and its server, under a prefix, and can cut the line or slow it."""

    PREFIX = "/user/ada/proxy/8765"
    daemon_threads = True

    def __init__(self, server_address):
        relay, target = self, urlsplit(server_address)
        self.is_cut = False
        self.loses_answers = False  # while its requests still arrive
        self.delay = 0  # seconds
        self.file_delay = 0  # and more for a download, half way through it

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                if relay.is_cut or not self.path.startswith(relay.PREFIX):
                    return
                is_lost = relay.loses_answers
                time.sleep(relay.delay)
                with closing(HTTPConnection("127.0.0.1", target.port)) as line, suppress(OSError):
                    line.request(
                        self.command, self.path.removeprefix(relay.PREFIX), body, self.headers
                    )
                    answer = line.getresponse()
                    content = answer.read()
                    if not is_lost:
                        self.send_response_only(answer.status)
                        for header in answer.getheaders():
                            self.send_header(*header)
                        self.end_headers()
                        self.wfile.write(content[: len(content) // 2])
                        time.sleep(relay.file_delay * ("content-disposition" in answer.headers))
                        self.wfile.write(content[len(content) // 2 :])

            do_POST = do_GET

        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://localhost:{self.server_port}{self.PREFIX}{target.path or '/'}"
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
            if address := re.search(r"http://localhost:\d+(/\w+/(?= ))?", line):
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
    return started("alife", "view", "--no-browser", "--port", 0, *arguments, **environment)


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

    def __init__(self, browser, address, device=LAPTOP, page=None):
        self.page = page = page or browser.new_context(**device).new_page()
        self.faults = []  # errors of its scripts, and requests to other sites
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", self.faults.append)
        page.on("request", lambda request: self._note(request.url))
        if address:
            page.goto(address)

    def duplicate(self):
        """A tab that a script opens gets a copy of the storage, as a duplicated one does."""
        with self.page.context.expect_page() as opened:
            self.page.evaluate("() => { window.open(location.href); }")
        return Visitor(None, None, page=opened.value)

    def swipe(self, start, right, down):
        """With a finger, as the browser's own gestures take it."""
        touch = self.page.context.new_cdp_session(self.page).send
        for n, kind in enumerate(["touchStart", *["touchMove"] * 10]):
            point = {"x": start[0] + right * n / 10, "y": start[1] + down * n / 10}
            touch("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            self.page.wait_for_timeout(20)
        touch("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def _note(self, url):
        if not re.match(r"(blob:)?http://localhost:|data:", url):
            self.faults.append(url)

    def leave(self):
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
        self.wait_for(f"{shown} >= {step}")

    def wait_for(self, script, argument=None):
        """The page forbids the `eval` that Playwright's own waiting needs."""
        deadline = time.monotonic() + PATIENCE / 1000
        while not self.page.evaluate(script, argument):
            assert time.monotonic() < deadline and not self.faults, (script, self.faults)
            self.page.wait_for_timeout(30)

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
        self.wait_for(differs, before)

    def download(self, name):
        self.turn_to("Keep")
        with self.page.expect_download() as download:
            self.press(name)
        path = Path(download.value.suggested_filename)
        download.value.save_as(path)
        return path
