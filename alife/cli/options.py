"""Define the options that several commands share, and the checks on their arguments."""

import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from alife.errors import InputError
from alife.store.files import as_path


def prepare_commands(app: typer.Typer) -> None:
    """Make every command of an app expand `~` in its paths and refuse a repeated option."""
    for command in app.registered_commands:
        command.cls = _Command
        command.callback = command.callback and _with_paths_expanded(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            prepare_commands(group.typer_instance)


def _with_paths_expanded(command: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a command so that `~` is expanded in each of its Path parameters.

    A shell does not expand the `~` in `--out=~/runs`. A str parameter that may name a file is left
    for the code that opens the file to expand.
    """

    @wraps(command)
    def expanding(**arguments: Any) -> Any:
        return command(**{name: _expanded(value) for name, value in arguments.items()})

    return expanding


def _expanded(value: Any) -> Any:
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    return as_path(value) if isinstance(value, Path) else value


class _Command(TyperCommand):
    """A _Command refuses a one-valued option that is given twice. Click would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, n in Counter(given).items():
            if n > 1 and not option.multiple:
                names = " or ".join([*option.opts, *option.secondary_opts])
                raise InputError(f"{names} is given {n} times, but takes one value. Give it once.")
        return super().parse_args(ctx, args)


def _trust(context: typer.Context, is_given: bool) -> bool:
    """Trust stored code for as long as the command runs, if `--trust` is given."""
    if is_given:
        from alife.store.trust import trusting

        context.with_resource(trusting())
    return is_given


Trust = Annotated[
    bool,
    typer.Option(
        "--trust",
        callback=_trust,
        help="Allow the code that a folder or checkpoint holds to run, now and from now on.",
    ),
]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `alife run`.")]
Seed = Annotated[
    str | None, typer.Option(metavar="N", help="Use this seed in place of the scenario's.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Set a key of the scenario, as in `--set world.width=101`. May be repeated.",
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, help="The number of worker processes.", show_default="one for each core"),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Run on a cluster, whose Dask scheduler is at this address."
    ),
]
Confidence = Annotated[
    float, typer.Option(help="The confidence level of the intervals, from 0.5 to just under 1.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def check_suffix(out: Path, *suffixes: str) -> None:
    """Refuse an output file whose suffix is not one of those allowed.

    This keeps a slip from overwriting a log or a scenario.
    """
    if out.suffix.lower() not in suffixes:
        raise InputError(f"--out {out}: the file's name must end in {' or '.join(suffixes)}.")


def check_output(out: Path | None, *inputs: Path | str | None) -> None:
    """Refuse, before any work is done, an output that would replace an input or a folder."""
    if out is None or not os.path.exists(out):  # noqa: PTH110 (a name may be too long for Path)
        return
    if out.is_dir():
        raise InputError(f"{out} is a folder. Name a file to write.")
    paths = [as_path(each) for each in inputs if each]
    if any(os.path.exists(each) and out.samefile(each) for each in paths):  # noqa: PTH110
        raise InputError(f"{out} is an input, and would be overwritten. Choose another name.")


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Hold back the warnings raised in a `with` block, and then print each as one line.

    Nothing is printed if the block ends in an error.
    """
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        yield
    for warning in caught:
        print(f"warning: {warning.message}", file=sys.stderr)
