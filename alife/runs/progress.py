"""One display for a whole batch, on stderr."""

import time
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

SECONDS_BETWEEN_LINES = 15  # when stderr is a log file, not a terminal
COMPILING = "Compiling kernels. Each is cached, so it is slow only the first time that it is used."


class Display:
    def __init__(self, n_runs: int, n_steps: int, shown: bool) -> None:
        self._console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            TextColumn("left"),
            console=self._console,
            transient=True,
            disable=not (shown and self._console.is_terminal),
            speed_estimate_period=120,
        )
        self._task = self._bar.add_task("starting", total=n_steps)
        self._n_runs, self._n_steps = n_runs, n_steps
        self._said: set[str] = set()
        self._last_error = ""
        self._last_line = time.monotonic()
        self._bar.start()

    def close(self) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def update(self, n_runs_done: int, n_steps_done: int) -> None:
        text = f"{n_steps_done:,} of {self._n_steps:,} steps"
        if self._n_runs > 1:
            text = f"{n_runs_done:,} of {self._n_runs:,} runs"
        self._bar.update(self._task, completed=n_steps_done)
        self._tell(text, self._bar.tasks[0].time_remaining)

    def compiling(self, kernel: str) -> None:
        self.say_once(COMPILING)
        self._tell(f"compiling {kernel}")

    def failed(self, run: str, error: str) -> None:
        """One fault often stops every run in the same way, so it is told in full only once."""
        self.say(f"{run} failed" + (" likewise." if error == self._last_error else f": {error}"))
        self._last_error = error

    def _tell(self, text: str, left: float | None = None) -> None:
        self._bar.update(self._task, description=text)
        if self._bar.disable and time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(text if left is None else f"{text}, about {timedelta(seconds=left)} left")

    def say(self, message: str) -> None:
        self._console.print(message, soft_wrap=True, emoji=False)

    def say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.say(message)
