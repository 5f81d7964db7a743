"""Build the Typer application, which lists the commands of `alife`."""

from typing import Annotated

import typer

from alife import __version__
from alife.cli import assay, export, pattern, results, rule, run, view
from alife.cli.options import prepare_commands

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"alife {__version__}")
        raise typer.Exit


@app.callback()
def alife(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Simulate artificial life on a sphere. To begin, try `alife run earth`."""


for command in (
    run.run,
    run.scenarios,
    view.view,
    results.plot,
    results.compare,
    results.report,
    export.export,
    assay.assay,
):
    app.command()(command)
app.add_typer(pattern.app, name="pattern")
app.add_typer(rule.app, name="rule")
prepare_commands(app)
