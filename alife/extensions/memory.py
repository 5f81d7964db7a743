"""The arrays that a learner or mechanism declares: their layout, and births and deaths.

Each organism's memory is one row of a structured array. The kernels here see a row as plain
32-bit words, so one compiled copy serves every declaration.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np

from alife.extensions.declarations import State
from alife.files.archive import fill_fields
from alife.jit.compiled import JIT_IS_OFF, copy_row, inlined, kernel
from alife.jit.draws import bell, fold, named, uniforms
from alife.organisms.population import enlarged
from alife.organisms.state import ORGANISM, record_type
from alife.terms import ALIVE, NOBODY, Array, Arrays

WORD = record_type(("start", "u4"), ("spread", "f4"), ("inherit", "?"), ("average", "?"))


class Newborns(NamedTuple):
    ids: Array
    parent_rows: Array  # int32[newborn, 2]: in the same memory, or NOBODY
    settings: Array  # float32[newborn, setting]: the first words of its row


def row_type(states: Mapping[str, State]) -> np.dtype[Any]:
    fields = [(name, state.dtype, state.shape) for name, state in states.items()]
    return record_type(*fields) if fields else record_type(("nothing", "f4"))


def describe_words(states: Mapping[str, State], inherit: bool) -> Array:
    """WORD[word]: how each word of a row begins and is passed on."""
    dtype = row_type(states)
    start = np.zeros(1, dtype)
    words = np.zeros(dtype.itemsize // 4, WORD)
    for name, state in states.items():
        start[name] = state.start
        offset = cast(Any, dtype.fields)[name][1]
        span = words[offset // 4 : (offset + dtype[name].itemsize) // 4]
        span["spread"], span["average"] = state.spread, state.average
        span["inherit"] = state.inherit and inherit
    words["start"] = start.view(np.uint32)
    return words


class Memory:
    """A row for each of some organisms, in order of id."""

    def __init__(self, states: Mapping[str, State], inherit: float) -> None:
        self._states = states
        self._lent_indices: Array | None = None
        self.set_inheritance(inherit)
        self._use(np.zeros(0, row_type(states)))

    def set_inheritance(self, inherit: float) -> None:
        """The fraction of a parent's state that is passed on."""
        self._inherit, self._words = inherit, describe_words(self._states, inherit > 0)

    def turn_over(self, organisms: Array, members: Array, newborns: Newborns, key: int) -> None:
        """Add a row for each newborn and drop those of the dead. `members` has each row's slot."""
        n, n_born = len(members), len(newborns.ids)
        if n + n_born > len(self._table):
            self._use(enlarged(self._table, n, n + n_born))
        if n_born:
            _add_rows(self._buffer, self._floats, n, self._words, *newborns, key)
            if 0 < self._inherit < 1:
                self._dilute(self._table[n : n + n_born], newborns, key)
        self.rows = self._table[: _drop_rows(self._buffer, organisms, members, n_born)]

    def lend(self, indices: Array | None) -> None:
        """Make `lent` these rows, or all. What is written there counts after `take_back`."""
        self.lent, self._lent_indices = self.rows, None
        if indices is not None and len(indices) < len(self.rows):
            self.lent = self._whole.take(indices).view(self.rows.dtype)
            self._lent_indices = indices

    def take_back(self) -> None:
        if self._lent_indices is not None:
            self._whole.put(self._lent_indices, self.lent.view(self._whole.dtype))

    def restore(self, prefix: str, arrays: Arrays, n: int) -> None:
        self._use(fill_fields(prefix, np.zeros(n, self.rows.dtype), arrays))

    def _dilute(self, heirs: Array, newborns: Newborns, key: int) -> None:
        """Take those who have inherited everything part of the way back to having no parents."""
        blank = Memory(self._states, 0)
        orphans = newborns._replace(parent_rows=np.full_like(newborns.parent_rows, NOBODY))
        blank.turn_over(np.empty(0, ORGANISM), np.empty(0, np.int64), orphans, key)
        misses = uniforms(key, newborns.ids, 1, named("inherits"))[:, 0] >= self._inherit
        for name, state in self._states.items():
            start = blank.rows[name]
            if state.blend and start.dtype.kind == "f":
                moved = heirs[name] != start  # which spares a start that is infinite
                gained = heirs[name][moved] - start[moved]
                heirs[name][moved] = start[moved] + self._inherit * gained
            else:
                heirs[name][misses] = start[misses]

    def _use(self, rows: Array) -> None:
        self.rows = self._table = rows  # the table also has spare rows
        self._buffer: Array = rows.view(np.uint32).reshape(len(rows), len(self._words))
        self._floats: Array = self._buffer.view(np.float32)
        self._whole: Array = rows.view(f"V{rows.itemsize}")  # which NumPy copies a row at a time


def new_shared(states: Mapping[str, State], key: int) -> Array:
    """The state that a whole label shares, as an array of one row."""
    words = describe_words(states, inherit=False)
    row = np.zeros(len(words), np.uint32)
    _start_row(row, row.view(np.float32), words, key)
    # Compiled kernels take a plain void scalar far more quickly than a `np.record`.
    return row.view(row_type(states) if JIT_IS_OFF else np.dtype((np.void, row_type(states))))


@kernel
def _start_row(row: Array, floats: Array, words: Array, key: int) -> None:
    for word in range(words.size):
        row[word] = words[word].start
        if words[word].spread:
            floats[word] += words[word].spread * bell(key, word)


@inlined
def _inherit(rows: Array, floats: Array, words: Array, row: int, first: int, second: int) -> None:
    for word in range(words.size):
        if words[word].inherit:
            rows[row, word] = rows[first, word]
            if words[word].average and second != NOBODY:
                floats[row, word] = (floats[first, word] + floats[second, word]) / 2


@kernel
def _add_rows(
    rows: Array,
    floats: Array,
    n: int,
    words: Array,
    ids: Array,
    parent_rows: Array,
    settings: Array,
    key: int,
) -> None:
    for index in range(ids.size):
        row = n + index
        _start_row(rows[row], floats[row], words, fold(key, ids[index]))
        first, second = parent_rows[index, 0], parent_rows[index, 1]
        if first == NOBODY:
            first, second = second, first
        if first != NOBODY:
            _inherit(rows, floats, words, row, first, second)
        for setting in range(settings.shape[1]):
            floats[row, setting] = settings[index, setting]


@kernel
def _drop_rows(rows: Array, organisms: Array, members: Array, n_newborns: int) -> int:
    n_kept = 0
    for row in range(members.size + n_newborns):
        if row < members.size and organisms[members[row]].cause != ALIVE:
            continue
        if row != n_kept:
            copy_row(rows, row, n_kept, rows.strides[0])
        n_kept += 1
    return n_kept
