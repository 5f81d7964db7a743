"""The list of commands."""

from typing import Annotated

import typer

from alife import __version__
from alife.cli import assay, export, pattern, results, rule, run, view
from alife.cli.home import expand_home_in
from alife.cli.repeats import refuse_repeats_in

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
    """Artificial life on a sphere. To begin: alife run earth"""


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
expand_home_in(app)
refuse_repeats_in(app)
