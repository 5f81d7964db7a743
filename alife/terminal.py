"""Quote commands for the user's shell, and show a progress bar for a long task."""

import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

OnProgress = Callable[[int, int], None]  # gets what is done, and the total

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def quote(text: str) -> str:
    """Return the text as one word of a command, in quotes if the shell needs them.

    On Windows these are double quotes, the only kind that both cmd.exe and PowerShell take.
    """
    if sys.platform != "win32":
        return shlex.quote(text)
    if _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    # A backslash just before a quote would escape it, so those backslashes are doubled.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""')
    return f'"{escaped}"'


def join(words: Iterable[str]) -> str:
    """Join words into one command line, and quote each word as the user's shell needs."""
    return " ".join(quote(word) for word in words)


@contextmanager
def progress_bar(label: str) -> Iterator[OnProgress]:
    """Show a progress bar on stderr, and yield a function of (done, total) that moves it.

    The bar is shown only in a terminal or a notebook.
    """
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    is_watched = console.is_terminal or console.is_jupyter
    with Progress(console=console, transient=True, disable=not is_watched) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
