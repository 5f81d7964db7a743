"""The server of `alife view` listens on a port, says where, and opens the user's browser."""

import errno
import secrets
import socket
import sys
from contextlib import nullcontext, suppress
from ipaddress import ip_address

import uvicorn

from alife.errors import InputError
from alife.web.hosts.desktop import shown_in_browser
from alife.web.hosts.sessions import Sessions
from alife.web.hosts.site import site
from alife.web.menu import Menu

USUAL_PORT = 8765


def listen(host: str, port: int | None) -> socket.socket:
    """Return a listening socket for the page's server.

    If no port is given, try alife's usual one, and then any that is free.
    """
    if port is None:
        with suppress(InputError):
            return listen(host, USUAL_PORT)
        port = 0
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(
                f"port {port} is taken, or is not yours to use. Give another, like --port "
                f"{port + 1 if 1024 <= port < 65535 else USUAL_PORT}, or --port 0 for any free one."
            ) from None
        raise InputError(
            f"--host {host}: this machine cannot listen there. Give one of its own addresses, or "
            "0.0.0.0 for all of them."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or answers wait 40 ms
    return listener


def serve(menu: Menu, listener: socket.socket, is_private: bool, opens_browser: bool) -> None:
    """Serve the page until Ctrl-C. A private page admits only those who have its link."""
    address, port = listener.getsockname()[:2]
    key = secrets.token_hex(12) if is_private else None
    url = f"http://{_host_name(address)}:{port}" + f"/{key}/" * is_private
    print(f"The page is at {url} (Ctrl-C stops it).", flush=True)
    if not is_private:
        print("With --no-private, anyone who can reach that address can use it.", flush=True)
    # Compiling is Python, and would hold up every answer for 5 ms at each of its many turns.
    sys.setswitchinterval(0.001)
    app = site(Sessions(menu), key, is_local=address in ("127.0.0.1", "::1"))
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
    with suppress(KeyboardInterrupt), shown_in_browser(url) if opens_browser else nullcontext():
        uvicorn.Server(config).run([listener])


def _host_name(address: str) -> str:
    if ip_address(address).is_unspecified:
        return socket.gethostname()
    return "localhost" if address == "127.0.0.1" else f"[{address}]" if ":" in address else address
