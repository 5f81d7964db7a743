"""The time that a batch says is left."""

import pytest

from alife.experiments import progress


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(progress, "time", Clock())
    return progress.time


def test_compiling_does_not_count_as_running(clock, capsys):
    display = progress.BatchProgress(shown=True)
    display.expect(1, 2000)
    display.update(0, 0)
    for done in range(100, 700, 100):  # at 100 steps a second
        if done in (100, 500):
            display.compiling("sense")
            clock.now += 12
        clock.now += 1
        display.update(0, done)
    clock.now += 2
    display.update(0, 800)
    assert capsys.readouterr().err.splitlines()[-1] == "800 of 2,000 steps, about 0:00:12 left"


def test_only_the_recent_pace_counts_and_a_moment_says_nothing():
    pace = progress.SpeedEstimate()
    pace.note(0, 0)
    pace.note(0.1, 50)
    assert pace.seconds_for(100) is None
    for second in range(1, 300):
        pace.note(second, 1000 + 10 * second)
    assert pace.seconds_for(100) == pytest.approx(10)
