"""The server's routes: the page's files, and `ask`. They go by a path's end, under any prefix."""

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
from alife.web.hosts.visits import Visits
from alife.web.hosts.widget import FRONT

MAX_REQUEST_BYTES = 2 * 2**20
VISIT_HEADER = "alife-visit"  # no other site can have a browser send a header of our own

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src data:; frame-ancestors 'self'",
    "referrer-policy": "same-origin",  # the address may hold the key
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def site(visits: Visits, key: str | None, is_local: bool) -> Starlette:
    files = {path.name: path for path in FRONT.iterdir() if path.suffix in _TYPES}

    async def respond(request: Request) -> Response:
        *folders, name = request.scope["path"].split("/")
        if refusal := _refusal(request, folders, key, is_local):
            return PlainTextResponse(refusal, 403)
        if request.method == "POST" and name == "ask":
            return await _answer(request, visits)
        if request.method == "POST" or (path := files.get(name or "index.html")) is None:
            return PlainTextResponse("There is no such page.", 404)
        return Response(path.read_bytes(), headers=_HEADERS, media_type=_TYPES[path.suffix])

    return Starlette(routes=[Route("/{path:path}", respond, methods=["GET", "POST"])])


def _refusal(request: Request, folders: list[str], key: str | None, is_local: bool) -> str | None:
    """Another site must not reach the server through the browser of one who visits both."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if key and not secrets.compare_digest(key.encode(), folders[-1].encode(errors="replace")):
        return "This page is private. Use the whole link that it printed, with its last slash."
    if is_local and not key and re.sub(r":\d+$", "", host).strip("[]") not in _LOCAL_NAMES:
        return "Open this as localhost. Behind a proxy, start it without --no-private."
    is_own = request.headers.get("sec-fetch-site") == "same-origin"  # a proxy may rename the host
    if origin and not is_own and urlsplit(origin).netloc != host:
        return "Only the page itself may ask for this."
    return None


async def _answer(request: Request, visits: Visits) -> Response:
    """A line of JSON with the sights and the picture's length, then the picture, then any file."""
    name, body = request.headers.get(VISIT_HEADER, ""), b""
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
        sights, picture, file = await run_in_threadpool(visits.answer, name, message)
    except AlifeError as error:
        return PlainTextResponse(str(error), 429)
    head = json.dumps([sights, len(picture)]).encode()
    return Response(b"".join([head, b"\n", picture, file]), headers={"cache-control": "no-store"})
