"""`alife view`, and the film that `alife export` makes."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from alife.cli.trust import Trust
from alife.errors import InputError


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
        bool, typer.Option(help="Open the page in your browser, or only print its link.")
    ] = True,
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
    """Watch and edit a world, on a page in your browser."""
    if blank and (source or seed or assignments or run or at is not None):
        raise InputError("--blank opens an empty plane, and takes nothing else but --rule.")
    from alife.runs.workers.compilers import compiling_ahead
    from alife.scenario.loading import parse_assignment
    from alife.web import opening
    from alife.web.hosts import server
    from alife.web.menu import Menu

    overrides: dict[str, Any] = {}
    for assignment in [*(assignments or ()), *([] if seed is None else [f"seed={seed}"])]:
        overrides |= parse_assignment(assignment)
    with server.listen(host or "localhost", port) as listener, ExitStack() as stack:
        with _warnings_as_lines():
            if blank:
                opened = opening.open_blank(rule)
            else:
                opened = opening.open_source(source or "earth", overrides, rule, run, at)
            stack.enter_context(compiling_ahead(opened.scenario))
            menu = Menu(opened)
        server.serve(menu, listener, private is not False, browser)


def film(folder: Path, run: str | None, out: Path, **script: Any) -> None:
    from alife.past.film import Script, make_film

    with _warnings_as_lines():
        make_film(folder, run, out, Script(**script))
    print(out)


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        yield
    for warning in caught:
        print(f"warning: {warning.message}", file=sys.stderr)
