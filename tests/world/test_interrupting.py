"""Compiled code hears no signal, so the loop must come back to Python often, in any world."""

import signal
import time

import pytest

import alife
from alife.logs.recorder import Recorder
from alife.world import start

SMALL = {"world.width": 61, "world.height": 30}
WORLDS = {
    "crowded": {"start.founders": 1500, "organisms.learners": "master"},
    "empty": SMALL | {"organisms.arising": False},
    "small and bare": SMALL | {"organisms": False},
    "large and bare": {"world.width": 2001, "world.height": 1000, "organisms": False},
}


@pytest.mark.posix
@pytest.mark.parametrize("name", WORLDS)
def test_ctrl_c_is_heard_within_a_second(name):
    """It counts the processor's time, which other work on the machine does not add to."""
    world = start.begin(alife.load_scenario("earth", WORLDS[name]), 1)
    Recorder(world).begin()
    for call in world.schedule.calls:
        call.compile()
    world.advance()
    usual = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    started = time.thread_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
            world.advance_to(10**7)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
    assert time.thread_time() - started < 1
