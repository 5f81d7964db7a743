"""A bar on stderr, for one long task. It shows only in a terminal or a notebook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

OnProgress = Callable[[int, int], None]  # gets what is done, and the total


@contextmanager
def progress_bar(label: str) -> Iterator[OnProgress]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    is_watched = console.is_terminal or console.is_jupyter
    with Progress(console=console, transient=True, disable=not is_watched) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
