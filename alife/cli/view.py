"""Define the command `alife view`, which serves a world to the browser."""

from contextlib import ExitStack
from typing import Annotated

import typer

from alife.cli.options import Assignments, Seed, Trust, warnings_as_lines
from alife.cli.run import overrides_of
from alife.errors import InputError


def view(
    source: Annotated[
        str | None,
        typer.Argument(
            help="What to open: a scenario, a pattern, a checkpoint or a run folder.",
            show_default="earth",
        ),
    ] = None,
    seed: Seed = None,
    assignments: Assignments = None,
    rule: Annotated[
        str | None,
        typer.Option(help="Give every climate band this rule, such as B3/S23, or this rule file."),
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(
            help="The run to open, if the source is a run folder.", show_default="the first"
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            metavar="STEP", help="The step at which to open a stored run.", show_default="the last"
        ),
    ] = None,
    blank: Annotated[bool, typer.Option("--blank", help="Open an empty plane to draw on.")] = False,
    browser: Annotated[
        bool, typer.Option(help="Open the page in your browser. If not, only its link is printed.")
    ] = True,
    host: Annotated[
        str | None,
        typer.Option(help="The address at which to serve the page.", show_default="localhost"),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            help="The port to serve on, or 0 for any free one.",
            show_default="8765, or any free one if that is taken",
        ),
    ] = None,
    private: Annotated[
        bool | None,
        typer.Option(
            "--private/--no-private",
            help="Admit only those who have the printed link. Turn this off only behind "
            "a service that checks its users itself, such as JupyterHub.",
            show_default="private",
        ),
    ] = None,
    trust: Trust = False,
) -> None:
    """Watch and edit a world, on a page in your browser."""
    if blank and (source or seed or assignments or run or at is not None):
        raise InputError("--blank opens an empty plane, and takes nothing else but --rule.")
    from alife.experiments.workers.compilers import compiling_ahead
    from alife.web import opening
    from alife.web.hosts import server
    from alife.web.menu import Menu

    overrides = overrides_of([*(assignments or ()), *([] if seed is None else [f"seed={seed}"])])
    with server.listen(host or "localhost", port) as listener, ExitStack() as stack:
        with warnings_as_lines():
            if blank:
                opened = opening.open_blank(rule)
            else:
                opened = opening.open_source(source or "earth", overrides, rule, run, at)
            stack.enter_context(compiling_ahead(opened.scenario))
            menu = Menu(opened)
        server.serve(menu, listener, private is not False, browser)
