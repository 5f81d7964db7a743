"""Serve the page's files, answers and downloads, routing by only the last part of a URL's path."""

import json
import re
import secrets
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from alife.errors import AlifeError
from alife.web.hosts import FRONT
from alife.web.hosts.sessions import Sessions

MAX_REQUEST_BYTES = 2 * 2**20
SESSION_HEADER = "alife-session"  # no other site can have a browser send a header of our own
ORIGINAL_HEADER = "alife-original"  # the session of the tab that this one is a duplicate of

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src data:; frame-ancestors 'self'",
    "referrer-policy": "same-origin",  # the address may hold the key
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def site(sessions: Sessions, key: str | None, is_local: bool) -> Starlette:
    files = {path.name: path for path in FRONT.iterdir() if path.suffix in _TYPES}

    async def respond(request: Request) -> Response:
        *folders, name = request.scope["path"].split("/")
        if refusal := _refusal(request, folders, key, is_local):
            return PlainTextResponse(refusal, 403)
        if request.method == "POST" and name == "ask":
            return await _answer(request, sessions)
        if file := sessions.file(name):
            headers = {"content-disposition": "attachment", "cache-control": "no-store"}
            return Response(file.content, 200, _HEADERS | headers, "application/octet-stream")
        if request.method == "POST" or (path := files.get(name or "index.html")) is None:
            return PlainTextResponse("There is no such page.", 404)
        return Response(path.read_bytes(), headers=_HEADERS, media_type=_TYPES[path.suffix])

    return Starlette(routes=[Route("/{path:path}", respond, methods=["GET", "POST"])])


def _refusal(request: Request, folders: list[str], key: str | None, is_local: bool) -> str | None:
    """Return why the page's server refuses an HTTP request, or None if it is allowed.

    The checks of host and origin keep other sites from reaching the page through a visitor's
    browser.
    """
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if key and not secrets.compare_digest(key.encode(), folders[-1].encode(errors="replace")):
        return "This page is private. Use the whole link that it printed, with its last slash."
    if is_local and not key and re.sub(r":\d+$", "", host).strip("[]") not in _LOCAL_NAMES:
        return "Open this as localhost. Behind a proxy, start it without --no-private."
    is_own = request.headers.get("sec-fetch-site") == "same-origin"  # a proxy may rename the host
    if origin and not is_own and urlsplit(origin).netloc != host:
        return "Only the page itself may ask for this."
    return None


async def _answer(request: Request, sessions: Sessions) -> Response:
    """Pass a browser's HTTP request to its tab's session, and return the response.

    The response is a line of JSON with what has changed on the page, and then the map's PNG.
    """
    name, body = request.headers.get(SESSION_HEADER, ""), b""
    if not re.fullmatch("[0-9a-f]{32}", name):
        return PlainTextResponse("Only the page itself may ask for this.", 403)
    try:
        async for piece in request.stream():
            if len(body := body + piece) > MAX_REQUEST_BYTES:
                return PlainTextResponse(f"That is over {MAX_REQUEST_BYTES:,} bytes.", 413)
        message = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        return PlainTextResponse("That is no request of the page's.", 400)
    try:
        session = sessions.named(name, request.headers.get(ORIGINAL_HEADER))
    except AlifeError as error:
        return PlainTextResponse(str(error), 429)
    payloads, picture = await run_in_threadpool(session.answer, message)
    content = b"\n".join([json.dumps(payloads).encode(), picture])
    return Response(content, headers={"cache-control": "no-store"})
