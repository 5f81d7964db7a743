"""`alife view --browser`: Solara's server, with this module as its app and a gate before it."""

import errno
import os
import re
import socket
import sys
import warnings
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import solara
import uvicorn
from solara.server import settings

from alife.errors import AlifeError, InputError
from alife.web.gate import Gate
from alife.web.menu import Menu
from alife.web.visit import Visit
from alife.web.widget import Screen

USUAL_PORT = 8765
GRACE = "5m"  # for which a world is kept when its tab falls silent without closing

_PROXY = "/_solara/cdn"
_menus: list[Menu] = []  # the one that is served. Solara gives a page no arguments.


@solara.component
def Page() -> Any:
    visit = solara.use_memo(lambda: Visit(_menus[0]), [])
    return Screen.element(visit=visit)


@solara.component
def Layout(children: list[Any]) -> Any:
    """In place of Solara's own, which has bars and margins."""
    return children[0]


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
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


def serve(menu: Menu, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    _menus[:] = [menu]
    address, port = listener.getsockname()[:2]
    is_local = ip_address(address).is_loopback
    gate = Gate(_solara_app(), _fetch_scripts(), is_local=address in ("127.0.0.1", "::1"))
    url = f"http://{_host_name(address)}:{port}"
    print(f"The page is at {url} (Ctrl-C stops it).", flush=True)
    if not is_local:
        print("Anyone who can reach that address can use it. There is no password.", flush=True)
    if sys.stdout.isatty() and _has_a_desktop():
        webbrowser.open(url)
    # Compiling is Python, and would hold up every answer for 5 ms at each of its many turns.
    sys.setswitchinterval(0.001)
    config = uvicorn.Config(
        gate,
        log_level="warning",
        ws_per_message_deflate=False,  # the pictures are packed already
        ws_max_size=2**20,
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _solara_app() -> Any:
    settings.telemetry.mixpanel_enable = False
    settings.main.mode, settings.main.root_path = "production", ""
    settings.kernel.cull_timeout = GRACE
    settings.assets.fontawesome_enabled = False
    settings.theme.title, settings.theme.loader = "alife", "plain"
    settings.theme.show_banner = False
    warnings.filterwarnings("ignore", "Cookies with samesite")  # they matter only in a frame
    os.environ["SOLARA_APP"] = __name__
    from solara.server.starlette import app  # which reads all of that as it is imported

    return app


def _fetch_scripts() -> set[str]:
    """Solara would do this at the first visit, and fail in silence. Returns their folders."""
    from solara.server.cdn_helper import get_path
    from solara.server.server import read_root

    scripts = re.findall(rf'"{_PROXY}/([^"]+)"', read_root("/") or "")
    kept, fix = settings.assets.proxy_cache_dir, 'pip install "solara[assets]"'
    if missing := [each for each in scripts if not (kept / each).exists()]:
        print(f"Fetching Solara's scripts, once. With no internet, use: {fix}", flush=True)
    try:
        for each in missing:
            get_path(kept, each)
    except Exception:  # which is all that Solara says of some failures
        raise AlifeError(
            f"Solara's scripts could not be fetched into {kept}. Install them with: {fix}"
        ) from None
    return {f"{_PROXY}/{each.rpartition('/')[0]}" for each in scripts}


def _host_name(address: str) -> str:
    if ip_address(address).is_unspecified:
        return socket.gethostname()
    return "localhost" if address == "127.0.0.1" else f"[{address}]" if ":" in address else address


def _has_a_desktop() -> bool:
    """Without one, Python would open a text browser in the terminal."""
    return sys.platform != "linux" or bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))
