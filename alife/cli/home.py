"""Expanding `~` in every command's paths. A shell leaves it alone in `--out=~/runs`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import typer

from alife.files.disk import as_path


def expand_home_in(app: typer.Typer) -> None:
    """For each parameter typed as a Path. Text that may name a file is left to its reader."""
    for command in app.registered_commands:
        command.callback = command.callback and _with_paths_expanded(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            expand_home_in(group.typer_instance)


def _with_paths_expanded(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def expanding(**arguments: Any) -> Any:
        return command(**{name: _expanded(value) for name, value in arguments.items()})

    return expanding


def _expanded(value: Any) -> Any:
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    return as_path(value) if isinstance(value, Path) else value
