"""Show the progress of a whole batch on stderr."""

import math
import time
from collections import deque
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

SECONDS_BETWEEN_LINES = 15  # when stderr is a log file, not a terminal
COMPILING = "Compiling kernels. Each is cached, so it is slow only the first time that it is used."


class SpeedEstimate:
    """This estimates a batch's recent speed in steps per second, not counting compiling time."""

    LEAST, MOST = 1.0, 120.0  # the seconds of running that an estimate rests on

    def __init__(self) -> None:
        self._last: tuple[float, int] | None = None
        self._totals = deque([(0.0, 0)])  # of seconds and of steps

    def note(self, now: float, n_steps_done: int) -> None:
        """Record how many steps a batch had done at the time `now`, in seconds."""
        if self._last:
            seconds, steps = self._totals[-1]
            seconds += now - self._last[0]
            self._totals.append((seconds, steps + n_steps_done - self._last[1]))
            while seconds - self._totals[1][0] > self.MOST:
                self._totals.popleft()
        self._last = now, n_steps_done

    def pause(self) -> None:
        """Stop timing a batch's speed until its progress is next recorded."""
        self._last = None

    def seconds_for(self, n_steps: int) -> float | None:
        """Estimate the seconds that a batch needs for `n_steps`, or return None if too early."""
        (start, first), (end, last) = self._totals[0], self._totals[-1]
        is_known = end - start >= self.LEAST and last > first
        return n_steps * (end - start) / (last - first) if is_known else None


class BatchProgress:
    """This shows a progress bar in a terminal, or an occasional line when stderr is a file."""

    def __init__(self, shown: bool) -> None:
        self._console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.fields[left]}"),
            console=self._console,
            transient=True,
            disable=not (shown and self._console.is_terminal),
        )
        self._task = self._bar.add_task("starting", left="")
        self._speed = SpeedEstimate()
        self._n_runs = self._n_steps = 0
        self._said: set[str] = set()
        self._last_error = ""
        self._last_line = time.monotonic()
        self._bar.start()

    def close(self) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def expect(self, n_runs: int, n_steps: int) -> None:
        """Set the runs and the steps that the whole batch is thought to take."""
        self._n_runs, self._n_steps = n_runs, n_steps
        self._bar.update(self._task, total=n_steps)

    def update(self, n_runs_done: int, n_steps_done: int) -> None:
        text = f"{n_steps_done:,} of {self._n_steps:,} steps"
        if self._n_runs > 1:
            text = f"{n_runs_done:,} of {self._n_runs:,} runs"
        self._bar.update(self._task, completed=n_steps_done)
        self._speed.note(time.monotonic(), n_steps_done)
        self._show(text, self._speed.seconds_for(self._n_steps - n_steps_done))

    def compiling(self, kernel: str) -> None:
        self.say_once(COMPILING)
        self._speed.pause()
        self._show(f"compiling {kernel}")

    def failed(self, run: str, error: str) -> None:
        """Tell the user that a run failed, and why, unless the last one failed the same way."""
        self.say(f"{run} failed" + (" likewise." if error == self._last_error else f": {error}"))
        self._last_error = error

    def _show(self, text: str, seconds: float | None = None) -> None:
        left = "" if seconds is None else f"about {timedelta(seconds=math.ceil(seconds))} left"
        self._bar.update(self._task, description=text, left=left)
        if self._bar.disable and time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(f"{text}, {left}" if left else text)

    def say(self, message: str) -> None:
        self._console.print(message, soft_wrap=True, emoji=False)

    def say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.say(message)
