"""What a visitor's browser may ask of Solara's server. Nothing else gets through.

Solara trusts its visitors. A widget's message can have it import any module and call any function
there, and its proxy fetches whatever package it is asked for. The page needs neither.
"""

import json
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_FILE = r"\w[\w.-]*\.\w+"
_PATHS = re.compile(
    rf"/|/static/(assets/)?{_FILE}|/jupyter/nbextensions/[\w-]+/{_FILE}"
    r"|/jupyter/api/kernels/[\w-]+(/channels)?|/_solara/api/close/[\w-]+"
)
_LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")


class Gate:
    def __init__(self, app: ASGIApp, script_folders: Collection[str], is_local: bool) -> None:
        """`script_folders` are those of the proxy that the page itself loads from."""
        self._app, self._script_folders, self._is_local = app, script_folders, is_local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_allowed() -> Message:
            while True:
                message = await receive()
                if message["type"] != "websocket.receive" or is_allowed(message.get("text")):
                    return message

        if scope["type"] == "lifespan" or (refusal := self._refusal(scope)) is None:
            await self._app(scope, receive_allowed, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        """Another site must not reach the server through the browser of one who visits both."""
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if self._is_local and re.sub(r":\d+$", "", host).strip("[]") not in _LOCAL_NAMES:
            return PlainTextResponse("Open this as localhost, or start it with --host.", 403)
        if "origin" in headers and urlsplit(headers["origin"]).netloc != host:
            return PlainTextResponse("Only the page itself may ask for this.", 403)
        folder, _, file = scope["path"].rpartition("/")
        if _PATHS.fullmatch(scope["path"]):
            return None
        if folder in self._script_folders and re.fullmatch(_FILE, file):
            return None
        return PlainTextResponse("There is no such page.", 404)


def is_allowed(text: str | None) -> bool:
    """Whether a message is one of those that start the page, restore it, or work its controls."""
    try:
        message: Any = json.loads(text or "")
        kind, content = message["header"]["msg_type"], message["content"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return False
    match kind, content:
        case ("kernel_info_request" | "comm_info_request" | "shutdown_request", _):
            return True
        case ("comm_open", {"target_name": "solara.control" | "jupyter.widget.control"}):
            return True
        case ("comm_msg", {"data": {"method": "custom", "content": {"event": "ask"} as request}}):
            return request.keys() == {"event", "data"}
        case ("comm_msg", {"data": {"method": method}}):
            return method in ("run", "app-status", "request_state", "request_states")
    return False
