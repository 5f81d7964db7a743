"""The compiled loop that makes a schedule's calls."""

import time

import numba
import numpy as np
import pytest
from twins import schedule as twin

from alife.jit import threads
from alife.jit.schedule import Call, Schedule, Sharing, Stage, in_parts
from alife.jit.structs import Struct, array, counter, enlarged

IN_PYTHON, SWITCHED = 77, 50


class Diary(Struct):
    entries = array(np.int64)
    n = counter()
    is_on = counter()

    def __init__(self):
        self.entries = np.zeros(0, np.int64)

    def make_room(self):
        self.entries = enlarged(self.entries, self.n + 1)

    def write_from_python(self):
        self.make_room()
        write(self, IN_PYTHON)

    @property
    def written(self):
        return self.entries[: self.n].tolist()


@numba.njit
def write(diary, part):
    if diary.n == diary.entries.size:
        return True
    diary.entries[diary.n] = part
    diary.n += 1
    return False


@numba.njit
def switch(diary):
    diary.is_on = 1 - diary.is_on


@numba.njit
def fail(diary):
    if diary.is_on:
        raise ValueError("from a kernel")


def schedule_of(diary):
    room = {"make_room": diary.make_room}
    sometimes = Call(write, diary, SWITCHED, diary.view_of("is_on"), **room)
    return Schedule(
        [
            Stage("first", in_parts(write, diary, 3, **room)),
            Stage("left out", []),
            Stage("second", [Call(switch, diary), sometimes]),
            Stage("second", [Call(diary.write_from_python)]),
            Stage("last", [Call(write, diary, 9, **room)]),
        ]
    )


def written_by_the_twin(n_steps):
    diary = Diary()
    calls = schedule_of(diary).calls
    twin.run(
        [(c.function, c.arguments if c.state else (), c.when, c.make_room) for c in calls], n_steps
    )
    return diary.written


@pytest.mark.parametrize("n_threads", [1, 2])
@pytest.mark.parametrize("chunks", [[5], [1] * 5, [2, 3]])
def test_the_calls_are_made_in_order(chunks, n_threads):
    diary = Diary()
    schedule = schedule_of(diary)
    for n_steps in chunks:
        schedule.run(n_steps, n_threads)
    assert diary.written == written_by_the_twin(5)
    assert diary.written[:11] == [0, 1, 2, SWITCHED, IN_PYTHON, 9, 0, 1, 2, IN_PYTHON, 9]


@pytest.mark.parametrize("n_threads", [1, 2])
@pytest.mark.parametrize(("phase", "n_to_come"), [("first", 3), ("second", 1), ("last", 0)])
def test_the_last_step_can_stop_after_a_phase_and_go_on(phase, n_to_come, n_threads):
    diary, three_steps = Diary(), written_by_the_twin(3)
    schedule = schedule_of(diary)
    schedule.run(3, n_threads, schedule.end_of(phase))
    assert diary.written == three_steps[: len(three_steps) - n_to_come]
    schedule.run(2, n_threads)
    assert diary.written == written_by_the_twin(4 if n_to_come else 5)


@pytest.mark.parametrize("n_threads", [1, 2])
def test_an_exception_in_a_kernel_reaches_python(n_threads):
    diary = Diary()
    schedule = Schedule([Stage("all", [Call(fail, diary), Call(switch, diary)])])
    schedule.run(1, n_threads)
    with pytest.raises(ValueError, match="from a kernel"):
        schedule.run(1, n_threads)


@pytest.mark.parametrize("n", [4, 6])
def test_neighbours_on_a_ring_take_their_turns_in_order(n):
    ring, log = [*range(0, n, 2), *range(1, n, 2)], []

    def take_turn(member):
        log.append(("began", member))
        time.sleep(0.004 * (n - member))
        log.append(("ended", member))

    calls = [Call(lambda member=member: take_turn(member)) for member in ring]
    Schedule([Stage("all", calls, Sharing.RING)]).run(1, n_threads=n)
    assert len(log) == 2 * n
    for late in range(1, n, 2):
        for early in (late - 1, (late + 1) % n):
            assert log.index(("ended", early)) < log.index(("began", late))


def test_threads_return_their_results_in_order():
    assert threads.each(lambda n: n * n, range(20), 3) == [n * n for n in range(20)]
