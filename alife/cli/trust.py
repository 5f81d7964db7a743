"""The flag `--trust`, which every command that can open a folder or a checkpoint takes."""

from typing import Annotated

import typer


def _trust(context: typer.Context, is_given: bool) -> bool:
    if is_given:
        from alife.files.trust import trusting

        context.with_resource(trusting())
    return is_given


Trust = Annotated[
    bool,
    typer.Option(
        "--trust",
        callback=_trust,
        help="Run the code that a folder or checkpoint holds, and remember that you trust it.",
    ),
]
