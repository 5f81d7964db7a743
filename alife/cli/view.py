"""`alife view`, and the film that `alife export` makes."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from alife.cli.trust import Trust
from alife.errors import AlifeError, InputError

if TYPE_CHECKING:
    from alife.watching.opening import Opened


def view(
    source: Annotated[
        str | None,
        typer.Argument(
            help="A scenario, a pattern, a checkpoint or a run folder.", show_default="earth"
        ),
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Overrides `seed`.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Overrides any key. May be repeated."),
    ] = None,
    rule: Annotated[str | None, typer.Option(help="A rule or rule file for every band.")] = None,
    run: Annotated[
        str | None, typer.Option(help="Which run of a folder.", show_default="the first")
    ] = None,
    at: Annotated[
        int | None, typer.Option(metavar="STEP", help="Its step.", show_default="the last")
    ] = None,
    blank: Annotated[bool, typer.Option("--blank", help="Draw on an empty plane.")] = False,
    browser: Annotated[
        bool, typer.Option("--browser", help="Serve a page in place of the window.")
    ] = False,
    host: Annotated[
        str | None, typer.Option(help="The address that the page is at.", show_default="localhost")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Its port, or 0 for any.", show_default="8765"),
    ] = None,
    private: Annotated[
        bool | None,
        typer.Option(
            "--private/--no-private",
            help="Admit only those who have the link that it prints. Turn this off only behind "
            "a hub that checks its users itself.",
            show_default="private",
        ),
    ] = None,
    trust: Trust = False,
) -> None:
    """Watch and edit a world in a window, or in a browser."""
    if blank and (source or seed or assignments or run or at is not None):
        raise InputError("--blank opens an empty plane, and takes nothing else but --rule.")
    if not browser and (host is not None or port is not None or private is not None):
        raise InputError("--host, --port and --[no-]private are for the page. Add --browser.")

    def open_world() -> "Opened":
        from alife.scenario.loading import parse_assignment
        from alife.watching import opening

        overrides: dict[str, Any] = {}
        for assignment in [*(assignments or ()), *([] if seed is None else [f"seed={seed}"])]:
            overrides |= parse_assignment(assignment)
        if blank:
            return opening.open_blank(rule)
        return opening.open_source(source or "earth", overrides, rule, run, at)

    if browser:
        _serve_page(open_world, host or "localhost", port, private is not False)
    else:
        _show_window(open_world)


def _serve_page(
    open_world: Callable[[], "Opened"], host: str, port: int | None, private: bool
) -> None:
    from alife.web.hosts import server
    from alife.web.menu import Menu

    with server.listen(host, server.USUAL_PORT if port is None else port) as listener:
        with _warnings_as_lines():
            menu = Menu(open_world)
        server.serve(menu, listener, private)


def _show_window(open_world: Callable[[], "Opened"]) -> None:
    _check_extra()
    from alife.runs.workers.compilers import compiling_ahead
    from alife.window import window

    window.connect()
    with _warnings_as_lines():
        opened = open_world()
    with compiling_ahead(opened.simulation.scenario):
        window.show(opened)


def _check_extra() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if find_spec("pygame"):
        import pygame

        if getattr(pygame, "IS_CE", False):
            return
    raise AlifeError(
        'the window needs pygame-ce. Install it with: pip install ".[view]" in its folder '
        "(first uninstall plain pygame, if you have it). Without a display, use "
        "alife view --browser, or make a film: alife export DIR film --out film.gif"
    )


def film(folder: Path, run: str | None, out: Path, **script: Any) -> None:
    from alife.watching.film import Script, make_film

    with _warnings_as_lines():
        make_film(folder, run, out, Script(**script))
    print(out)


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        yield
    for warning in caught:
        print(f"warning: {warning.message}", file=sys.stderr)
