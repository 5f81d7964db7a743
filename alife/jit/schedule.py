"""Run the calls that make up a step from one compiled loop, for many steps at a time.

Each kernel is compiled and cached by itself, and the loop knows only its address and that of the
Struct that it takes. The loop comes back to Python for a call that is written in Python, for a
kernel that has not been compiled yet, and when a kernel returns true to ask for room.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from alife.jit import threads
from alife.jit.compiled import JIT_IS_OFF, inlined, kernel
from alife.jit.structs import Struct, array, counter
from alife.terms import Array, Record

ALWAYS = np.ones(1, np.int64)
NO_PLACE = -1
IN_PYTHON = 0  # in place of a kernel's address

_ENTRY = np.dtype([(name, np.int64) for name in ("kernel", "state", "part", "when")])


class Call(NamedTuple):
    """A call is an entry of a schedule: a kernel with its Struct, or a plain Python function.

    A Python function takes no arguments.
    """

    function: Callable[..., Any]
    state: Struct | None = None
    part: int | None = None  # a second argument, where several calls share one job
    when: Array = ALWAYS  # a counter, as an array. The call is skipped while it is 0.
    make_room: Callable[[], None] | None = None  # is called when the kernel returns true

    @property
    def arguments(self) -> tuple[Any, ...]:
        return (self.state,) if self.part is None else (self.state, self.part)

    def make(self) -> None:
        """Make this call of a schedule from Python, rather than from the compiled loop.

        It is skipped while the counter `when` is 0. Each time that a kernel returns true to ask for
        room, `make_room` is called and then the kernel again.
        """
        if self.when[0] and self.state is None:
            self.function()
        elif self.when[0]:
            while self.function(*self.arguments):
                assert self.make_room
                self.make_room()

    def compile(self) -> int:
        """Compile this call's kernel, or load it from the cache, and return its address.

        Return IN_PYTHON if the call is of a Python function, or if the JIT is off.
        """
        if self.state is None or JIT_IS_OFF:
            return IN_PYTHON
        return _address_of(
            self.function, (self.state._numba_type_, types.int64)[: len(self.arguments)]
        )


@cache
def _address_of(function: Any, signature: tuple[Any, ...]) -> int:
    if signature not in function.overloads:
        function.compile(signature)
    compiled = function.overloads[signature]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


class Sharing(Enum):
    """This enum says which calls in one stage of a step may run on different threads at once."""

    NONE = "none"
    ANY = "any"
    # The calls work on a ring of strips, and two neighbours never run at once: see `each_on_ring`.
    RING = "ring"


class Stage(NamedTuple):
    """A stage is a group of a step's calls that must all end before the next group begins.

    Its calls all belong to one phase of the step.
    """

    phase: str
    calls: Sequence[Call]
    sharing: Sharing = Sharing.NONE


def in_parts(function: Callable[..., Any], state: Struct, n: int, **more: Any) -> list[Call]:
    """Split a kernel's work into `n` calls for a schedule, which threads can then share.

    Each call passes the kernel its own number, from 0 to `n - 1`, as the second argument.
    """
    return [Call(function, state, part, **more) for part in range(n)]


def _entry_of(call: Call) -> tuple[int, ...]:
    return IN_PYTHON, call.state.address if call.state else 0, call.part or 0, call.when.ctypes.data


class Schedule(Struct):
    """A schedule holds the calls of a step in order, and the index of the next one to make."""

    entries: Array = array(_ENTRY)
    place: int = counter()  # of the next call
    n_steps_left: int = counter()  # counting the one that is under way
    end: int = counter()  # the place at which the last step stops

    def __init__(self, stages: Sequence[Stage]) -> None:
        self.stages = [stage for stage in stages if stage.calls]
        self.calls = [call for stage in self.stages for call in stage.calls]
        self._ends = list(accumulate(len(stage.calls) for stage in self.stages))
        self.entries = np.array([*map(_entry_of, self.calls)], _ENTRY)

    def end_of(self, phase: str) -> int:
        """Return the index, in the step's list of calls, just after the last call of a phase."""
        pairs = zip(self.stages, self._ends, strict=True)
        return max(end for stage, end in pairs if stage.phase == phase)

    def run(self, n_steps: int = 1, n_threads: int = 1, end: int = 0) -> None:
        """Run the schedule for `n_steps` steps, of which any step under way is the first.

        If `end` is given, the last step pauses before the call with that index, and the next run
        goes on from there.
        """
        self.n_steps_left, self.end = n_steps, end or len(self.calls)
        if n_threads > 1 or JIT_IS_OFF:
            self._run_by_stages(n_threads)
        else:
            while _run_calls(self):
                self.place += self._serve(self.place)
        self.place %= len(self.calls)

    def _serve(self, place: int) -> bool:
        """Serve a call at which the compiled loop has stopped, and say whether it is now complete.

        `place` is the call's index in the schedule. A Python function is called, which completes
        it. A kernel is compiled, or given the room that it asked for, and must then be called
        again.
        """
        call, kernels = self.calls[place], self.entries["kernel"]
        if call.state is None:
            call.function()
        elif kernels[place] == IN_PYTHON:
            kernels[place] = call.compile()
        else:
            assert call.make_room
            call.make_room()
        return call.state is None

    def _run_by_stages(self, n_threads: int) -> None:
        while self.n_steps_left:
            for stage, end in zip(self.stages, self._ends, strict=True):
                if self.place < end and (end <= self.end or self.n_steps_left > 1):
                    self._run_stage(stage, end, n_threads)
                    self.place = end
            self.n_steps_left -= 1
            self.place *= not self.n_steps_left

    def _run_stage(self, stage: Stage, end: int, n_threads: int) -> None:
        if stage.sharing is Sharing.RING:
            threads.each_on_ring(Call.make, stage.calls, n_threads)
        elif stage.sharing is Sharing.NONE or JIT_IS_OFF:
            threads.each(Call.make, stage.calls, 1)
        else:
            unclaimed, n = np.array([end - len(stage.calls)]), min(n_threads, len(stage.calls))
            threads.each(partial(self._take_part, end), [unclaimed] * n, n)

    def _take_part(self, end: int, unclaimed: Array) -> None:
        """Take calls from a step's schedule and make them on this thread, until none is left.

        Only calls before the index `end` are taken. `unclaimed` is a one-item array, shared by all
        threads, that holds the index of the next call to take.
        """
        place = _run_claimed(self, unclaimed, NO_PLACE, end)
        while place < end:
            place = _run_claimed(self, unclaimed, NO_PLACE if self._serve(place) else place, end)


@intrinsic
def _claim(_: Any, counter: Any) -> Any:
    """Atomically add 1 to an array's first item, and return the value that it had before."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", address, cgutils.intp_t(1), "seq_cst")

    return types.int64(counter), generate


@intrinsic
def _number_at(_: Any, address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(builder.inttoptr(values[0], cgutils.intp_t.as_pointer()))

    return types.int64(types.int64), generate


@intrinsic
def _call_kernel(_: Any, address: Any, state: Any, part: Any) -> Any:
    """Call the compiled kernel at an address as Numba would, so that its exceptions reach Python.

    The kernel is passed the address of its Struct, and the number `part`, which a kernel of one
    argument never reads. A kernel that returns None gives 0.
    """
    given = (types.voidptr, types.int64)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(types.int64, given)
        function = builder.inttoptr(values[0], kind.as_pointer())
        arguments = builder.inttoptr(values[1], cgutils.voidptr_t), values[2]
        status, result = convention.call_function(builder, function, types.int64, given, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, types.int64, types.int64), generate


@inlined
def _needs_python(entry: Record) -> bool:
    """Try one call of a step's schedule from compiled code, and say whether Python must step in.

    Python must if the call has no compiled kernel, or if the kernel asks for room. The call is
    skipped while the counter that `entry.when` points to is 0.
    """
    if not _number_at(entry.when):
        return False
    return entry.kernel == IN_PYTHON or _call_kernel(entry.kernel, entry.state, entry.part) != 0


@kernel
def _run_claimed(schedule: Schedule, unclaimed: Array, place: int, end: int) -> int:
    """Take calls from a step's schedule and make them on this thread, until one needs Python.

    The first is the call at index `place`, if one is given. The rest are those before index `end`
    that no other thread has taken. Return the index of the call that needs Python, or at least
    `end` if none is left.
    """
    place = _claim(unclaimed) if place == NO_PLACE else place
    while place < end and not _needs_python(schedule.entries[place]):
        place = _claim(unclaimed)
    return place


@kernel
def _run_calls(schedule: Schedule) -> bool:
    """Make a schedule's calls in order, step after step, until it has no steps left to take.

    Return true on stopping early at a call that needs Python.
    """
    entries = schedule.entries
    while True:
        while schedule.place < (entries.size if schedule.n_steps_left > 1 else schedule.end):
            if _needs_python(entries[schedule.place]):
                return True
            schedule.place += 1
        schedule.n_steps_left -= 1
        if not schedule.n_steps_left:
            return False
        schedule.place = 0
