"""Generate the reference of the commands from the Typer application."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import typer

from alife.cli.app import app
from docs.generate._markdown import anchor, page, table, with_page_links

OPENING = """
# Commands

This page lists every command of `alife`, with its arguments and options. Each command also prints
its own help if you add `--help` or `-h`. `python -m alife` does the same as `alife`, and
`alife --version` prints the version.

In a usage line, a word in capitals stands for something that you supply. Square brackets mark what
you may leave out, and `...` marks what you may give several of. A path may start with `~` for your
home folder.
"""

EXIT_CODES = {
    0: "The command succeeded.",
    1: "Something failed on the way, such as a run or the writing of a file. A search exits with 0 "
    "even if some of its runs failed.",
    2: "The input was bad: a scenario, a file, an argument or an option. The message says what to "
    "change.",
    130: "Ctrl-C stopped the command. Give `alife run` or `alife assay` again to go on from the "
    "last checkpoints. For `alife view`, Ctrl-C is the usual way to end, and gives 0.",
}

VARIABLES = {
    "ALIFE_THREADS": (
        "The most threads that one world may use. The results never depend on it.",
        "one for each core, or one in each worker of a batch",
    ),
    "ALIFE_CACHE_DIR": (
        "The folder in which compiled code is kept, so that later runs start quickly.",
        "a folder for alife in your user cache folder",
    ),
    "BROWSER": (
        "The browser in which `alife view` opens its page, as for Python's `webbrowser`.",
        "your usual browser",
    ),
}

_PLACEHOLDERS = {Path: "PATH", int: "N", float: "NUMBER", str: "TEXT"}


class Parameter:
    """A Parameter describes one argument or option of a command.

    Typer's own objects differ between its versions, so this takes only the flags from them. The
    rest comes from the annotated parameter of the command's function.
    """

    def __init__(self, built: Any, written: inspect.Parameter) -> None:
        kind, self._info = get_args(written.annotation)
        self._default = written.default
        self._flags = [*built.opts, *built.secondary_opts]
        self.is_argument = isinstance(self._info, typer.models.ArgumentInfo)
        self.is_required = written.default is written.empty
        self._is_several = getattr(kind, "__origin__", None) is list
        while get_args(kind):  # past `| None` and `list`
            kind = get_args(kind)[0]
        usual = written.name.upper() if self.is_argument else _PLACEHOLDERS.get(kind)
        self._placeholder = self._info.metavar or usual

    @property
    def usage(self) -> str:
        """Return the parameter as it stands in a usage line, without any brackets."""
        if self.is_argument:
            return self._placeholder + "..." * self._is_several
        return " ".join(filter(None, [" / ".join(self._flags), self._placeholder]))

    @property
    def meaning(self) -> str:
        low, high = self._info.min, self._info.max
        if low is None:
            return self._info.help
        limits = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        return f"{self._info.help} The number must be {limits}."

    @property
    def default(self) -> str:
        if self.is_required:
            return "required"
        if isinstance(self._info.show_default, str):
            return self._info.show_default
        if self._default is True:
            return f"`{self._flags[0]}`"
        return "" if self._default is None or self._default is False else f"`{self._default}`"


def commands(path: str = "alife", group: Any = None) -> Iterator[tuple[str, Any]]:
    """Yield the full name and the object of every command, and of every group before its own."""
    for name, command in (group or typer.main.get_command(app)).commands.items():
        yield f"{path} {name}", command
        if hasattr(command, "commands"):
            yield from commands(f"{path} {name}", command)


def parameters_of(command: Any) -> list[Parameter]:
    written = inspect.signature(command.callback).parameters
    return [Parameter(each, written[each.name]) for each in command.params if each.name in written]


def pages() -> dict[str, str]:
    listed = [(name, each) for name, each in commands() if not hasattr(each, "commands")]
    index = ((f"[`{n}`](#{anchor(n)})", each.help.partition("\n\n")[0]) for n, each in listed)
    text = page(
        OPENING,
        table(("Command", "What it does"), index),
        *(block for name, command in commands() for block in _section(name, command)),
        "## Exit codes",
        table(("Code", "Meaning"), ((str(code), text) for code, text in EXIT_CODES.items())),
        "## Environment variables",
        "The first two also apply when you use alife from Python.",
        table(("Variable", "Meaning", "Default"), ((f"`{n}`", *v) for n, v in VARIABLES.items())),
    )
    return {"commands.md": with_page_links(text)}


def _section(name: str, command: Any) -> Iterator[str]:
    """Yield the blocks that describe one command, or introduce a group of them."""
    yield f"{'#' * len(name.split())} {name}"
    yield inspect.cleandoc(command.help)
    if hasattr(command, "commands"):
        return
    parameters = parameters_of(command)
    shown = [each for each in parameters if each.is_argument or each.is_required]
    words = [each.usage if each.is_required else f"[{each.usage}]" for each in shown]
    words += ["[OPTIONS]"] * (len(shown) < len(parameters))
    yield f"```text\n{' '.join([name, *words])}\n```"
    if parameters:
        rows = ((f"`{each.usage}`", each.meaning, each.default) for each in parameters)
        yield table(("Argument or option", "Meaning", "Default"), rows)
