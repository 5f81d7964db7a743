"""What `alife view` refuses to start with, and whom its server answers."""

import asyncio
import json
import re
import socket
import subprocess
import sys
from contextlib import nullcontext
from functools import partial
from urllib.parse import urlsplit

import pytest
from folders import command, wait_until

from alife.web import menu as menus
from alife.web.hosts import desktop, server, sessions, site
from alife.web.menu import Menu
from alife.web.opening import open_source

ASKING = json.dumps({"size": [99, 99]}).encode()


def test_a_taken_port_gets_another(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command(f"view --port {port}", code=2)
    assert f"port {port} is taken" in capsys.readouterr().err


def test_a_second_page_takes_any_free_port_unless_one_is_given(monkeypatch):
    with server.listen("localhost", 0) as taken:
        monkeypatch.setattr(server, "USUAL_PORT", taken.getsockname()[1])
        with server.listen("localhost", None) as other:
            assert other.getsockname() != taken.getsockname()


def test_only_a_notebook_needs_the_extra():
    code = "import sys; sys.modules['anywidget'] = None; import alife.web.hosts.server\n"
    code += "alife.web.page()"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert ".[web]" in said.splitlines()[-1]


@pytest.mark.parametrize(("option", "n"), [("", 1), ("--browser", 1), ("--no-browser", 0)])
def test_the_browser_is_opened_unless_told_otherwise(monkeypatch, capsys, option, n):
    opened = []
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda *_: None)
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    monkeypatch.setattr(server, "shown_in_browser", lambda url: nullcontext(opened.append(url)))
    command(f"view --blank --port 0 {option}")
    assert opened == re.findall(r"http://\S+", capsys.readouterr().out) * n


@pytest.fixture(scope="module")
def menu():
    return Menu(open_source("glider"))


def respond(app, path="/", body=None, visit="0" * 32, **headers):
    """The status and the content. No socket is opened."""
    headers = {"host": "localhost:80", "alife-session": visit} | headers
    pairs = [(k.replace("_", "-").encode(), v.encode()) for k, v in headers.items() if v]
    method, sent = "GET" if body is None else "POST", []
    scope = {"type": "http", "method": method, "path": path, "headers": pairs}

    async def receive():
        return {"type": "http.request", "body": body or b""}

    async def send(message):
        sent.append(message)

    asyncio.run(app(scope, receive, send))
    return sent[0]["status"], sent[1]["body"]


@pytest.mark.parametrize(
    ("served", "asked", "status"),
    [
        ({}, {}, 200),
        ({}, {"path": "/user/ada/proxy/screen.js"}, 200),
        ({}, {"path": "/../session.py"}, 404),
        ({}, {"host": "[::1]:80"}, 200),
        ({}, {"host": "other.example"}, 403),
        ({"is_local": False}, {"host": "lab.example"}, 200),
        ({}, {"path": "/ask", "body": ASKING, "origin": "http://localhost:80"}, 200),
        ({}, {"path": "/ask", "body": ASKING, "origin": "http://other.example"}, 403),
        ({}, {"path": "/ask", "body": ASKING, "visit": ""}, 403),
        ({}, {"path": "/ask", "body": b"not json"}, 400),
        ({}, {"path": "/ask", "body": b" " * (site.MAX_REQUEST_BYTES + 1)}, 413),
        ({"key": "abc"}, {}, 403),
        ({"key": "abc"}, {"path": "/abd/ask", "body": ASKING}, 403),
        ({"key": "abc"}, {"path": "/hub/abc/", "host": "hub.example"}, 200),
    ],
    ids=lambda each: str(each)[:60],
)
def test_only_the_pages_own_requests_are_answered(menu, served, asked, status):
    app = site.site(sessions.Sessions(menu), **{"key": None, "is_local": True} | served)
    assert respond(app, **asked)[0] == status


@pytest.mark.parametrize(("option", "bare"), [("", 403), ("--private", 403), ("--no-private", 200)])
def test_the_page_needs_its_printed_link_unless_told_otherwise(monkeypatch, capsys, option, bare):
    apps = []
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda self, _: apps.append(self.config.app))
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    command(f"view glider --no-browser --port 0 {option}")
    path = urlsplit(re.search(r"http://\S+", capsys.readouterr().out)[0]).path
    assert respond(apps[0], path or "/")[0] == 200
    assert respond(apps[0], "/")[0] == respond(apps[0], "/ask", ASKING)[0] == bare


@pytest.mark.posix
def test_the_link_is_on_no_command_line_for_other_users_to_list(monkeypatch, tmp_path):
    link, opened = "http://localhost:1/secret/", []
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(desktop.webbrowser, "open", opened.append)
    with desktop.shown_in_browser(link):
        (file,) = tmp_path.iterdir()
        wait_until(lambda: opened)
        assert opened == [file.as_uri()] and link in file.read_text("utf-8")
        assert file.stat().st_mode & 0o077 == 0
    assert not file.exists()


@pytest.mark.parametrize(
    ("module", "limit", "value", "message"),
    [(sessions, "MAX_SESSIONS", 1, b"takes no more"), (menus, "MEMORY_SHARE", 0, b"memory for no")],
)
def test_a_full_server_says_so_until_a_world_has_been_left_for_long(
    menu, monkeypatch, module, limit, value, message
):
    monkeypatch.setattr(module, limit, value)
    ask = partial(respond, site.site(sessions.Sessions(menu), None, True), "/ask", ASKING)
    wait_until(lambda: b"PNG" in ask(visit="1" * 32)[1])
    status, said = ask(visit="2" * 32)
    assert status == 429 and message in said and ask(visit="1" * 32)[0] == 200
    monkeypatch.setattr(sessions, "GRACE", 0)
    assert ask(visit="2" * 32)[0] == 200


def test_a_download_is_fetched_by_its_key_and_only_with_the_link(menu):
    app = site.site(own := sessions.Sessions(menu), "abc", True)
    session = own.named("0" * 32)
    session.worker.call(lambda: None)
    session.answer({"size": [99, 99], "actions": [["download", ["pattern"]]]})
    wait_until(lambda: session.files)
    key, file = session.files["pattern"]
    assert respond(app, f"/abc/{key}") == (200, file.content)
    assert respond(app, f"/{key}")[0] == 403 and respond(app, f"/abc/{key[1:]}")[0] == 404
