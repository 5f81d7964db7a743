"""What `alife view --browser` refuses to start with, and what its gate keeps from Solara."""

import asyncio
import json
import os
import socket
import subprocess
import sys

import pytest
from browsing import Outside
from folders import command

from alife.web.gate import Gate

SCRIPTS = "/_solara/cdn/app@1/dist"


def test_a_taken_port_gets_another(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command(f"view --browser --port {port}", code=2)
    assert f"port {port} is taken" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("--port 9000", "Add --browser"), ("--browser --port 0 eart", 'Did you mean "earth"')],
)
def test_bad_input_is_refused_before_there_is_a_page(capsys, line, complaint):
    command(f"view {line}", code=2)
    assert complaint in capsys.readouterr().err


def test_without_the_extra_it_says_what_to_install():
    code = "import sys; sys.modules['solara'] = None; from alife.cli import main; main()"
    line = [sys.executable, "-c", code, "view", "--browser", "--port", "0"]
    result = subprocess.run(line, capture_output=True, text=True)
    assert result.returncode == 1 and ".[web]" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_without_solaras_scripts_it_says_what_to_install(tmp_path):
    with Outside() as outside:
        scripts = {"CDN": outside.environment["http_proxy"] + "/", "PROXY": "True"}
        scripts["PROXY_CACHE_DIR"] = str(tmp_path)
        environment = os.environ | {f"SOLARA_ASSETS_{key}": each for key, each in scripts.items()}
        line = [sys.executable, "-m", "alife", "view", "--browser", "--port", "0", "glider"]
        result = subprocess.run(line, capture_output=True, text=True, env=environment, timeout=240)
    assert outside.calls and result.returncode == 1
    assert "solara[assets]" in result.stderr and "Traceback" not in result.stderr


def through_the_gate(path="/", messages=(), is_local=True, **headers):
    """The messages that reach the app, or None if the request does not."""
    waiting = [{"type": "websocket.receive", "text": each} for each in messages]
    waiting.append({"type": "websocket.disconnect"})
    reached = []

    async def app(_scope, receive, _send):
        reached.append([])
        while "text" in (message := await receive()):
            reached[0].append(message["text"])

    async def receive():
        return waiting.pop(0)

    async def send(_message):
        pass

    pairs = [(k.encode(), v.encode()) for k, v in ({"host": "localhost:80"} | headers).items()]
    scope = {"type": "websocket", "path": path, "headers": pairs}
    asyncio.run(Gate(app, {SCRIPTS}, is_local)(scope, receive, send))
    return reached[0] if reached else None


@pytest.mark.parametrize(
    ("asked", "passes"),
    [
        ({}, True),
        ({"path": f"{SCRIPTS}/main.js"}, True),
        ({"path": "/_solara/cdn/other@1/dist/main.js"}, False),
        ({"path": f"{SCRIPTS}/../main.js"}, False),
        ({"path": "/static/public/notes.txt"}, False),
        ({"path": "/resourcez"}, False),
        ({"host": "[::1]:80"}, True),
        ({"host": "other.example"}, False),
        ({"host": "lab.example", "is_local": False}, True),
        ({"origin": "http://localhost:80"}, True),
        ({"origin": "http://other.example"}, False),
    ],
    ids=str,
)
def test_only_the_pages_own_requests_pass(asked, passes):
    assert (through_the_gate(**asked) is not None) == passes


def test_only_the_pages_own_messages_pass():
    def message(kind, **content):
        return json.dumps({"header": {"msg_type": kind}, "content": content})

    def custom(**content):
        return message("comm_msg", data={"method": "custom", "content": content})

    own = [custom(event="ask", data={}), message("comm_open", target_name="solara.control")]
    others = [
        custom(event="ask", data={}, create_widget=["module", "function"]),
        custom(event="other", data={}),
        message("comm_msg", data={"method": "update", "state": {"template": ""}}),
        message("comm_open", target_name="jupyter.widget"),
        message("execute_request", code="1"),
        "[]",
        "not json",
        None,
    ]
    assert through_the_gate(messages=others + own) == own
