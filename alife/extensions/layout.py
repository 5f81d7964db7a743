"""Lay out the arrays that a learner or mechanism declares as one row of a structured array."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import inlined, kernel, u64
from alife.jit.draws import bell
from alife.jit.structs import aligned_zeros, enlarged, record_type
from alife.terms import Array, Arrays, Record

States = Mapping[str, State]

NO_GENE = -1
WHOLE, FLOAT, DOUBLE = range(3)  # how an array is blended, where only a fraction is inherited
VECTOR_BYTES = 32

# One declared array, as the words of a row from `first` on.
SPAN = record_type(
    *((name, "i4") for name in ("first", "n_words", "blend", "gene")),
    ("spread", "f4"),
    *((name, "?") for name in ("inherit", "average", "split")),
)


class RowLayout:
    """Lays out the arrays that a learner or mechanism declares as one row of a structured array.

    `padded` gives each array a larger shape to be stored in. The declared array then starts at
    index 0 on every axis, and the rest is padding.
    """

    def __init__(self, states: States, padded: States | None = None) -> None:
        self.states, self._room = states, padded or states
        fields = [(name, each.dtype, each.shape) for name, each in self._room.items()]
        if padded:  # the largest first, so that each vector begins at a multiple of its size
            fields = [(name, kind, _in_whole_vectors(shape)) for name, kind, shape in fields]
            fields.sort(key=lambda field: -np.dtype(field[1:]).itemsize)
        fields = fields or [("nothing", "f4", ())]
        self.dtype = record_type(*fields, multiple_of=VECTOR_BYTES if padded else 8)
        self.start = aligned_zeros(1, self.dtype)
        for name, state in self._room.items():
            self.start[name] = state.start if np.ndim(state.start) == 0 else 0  # in the padding
        for name, state in states.items():
            self.view(self.start, name)[...] = state.start

    def view(self, rows: Array, name: str) -> Array:
        """Return a view of one array that a learner or mechanism declares, across rows of memory.

        Any padding that the array is stored with is left out.
        """
        shape = np.atleast_1d(self.states[name].shape).tolist()
        return rows[name][(slice(None), *map(slice, shape))]

    def views(self, rows: Array) -> Arrays:
        return {name: self.view(rows, name) for name in self.states}

    def spans(self, genes: Mapping[str, int]) -> Array:
        """Describe for the kernels each array that a learner or mechanism declares.

        Each array gets a SPAN record, which says where it lies in an organism's row of memory and
        how it is inherited. `genes` maps each array that is a copy of a gene to that gene's column.
        """
        spans = []
        for name, state in self.states.items():
            kind, offset = cast(Any, self.dtype.fields)[name]
            blends = {"float32": FLOAT, "float64": DOUBLE} if state.blend else {}
            words = offset // 4, kind.itemsize // 4, blends.get(kind.base.name, WHOLE)
            passing = state.inherit, state.average, state.split
            spans.append((*words, genes.get(name, NO_GENE), state.spread, *passing))
        return np.array(spans, SPAN)

    def new_row(self, key: int) -> Array:
        """Return a fresh row of a learner's or mechanism's memory, at its starting values.

        Arrays that are declared with a `spread` get noise, which is drawn from the random `key`.
        """
        row = enlarged(self.start, 1)
        if any(state.spread for state in self.states.values()):
            _add_all_noise(row.view(np.float32), self.spans({}), key)
        return row

    def fill(self, rows: Array, prefix: str, arrays: Arrays) -> None:
        """Copy a checkpoint's arrays into rows of a learner's or mechanism's memory.

        An array of the wrong size raises a ValueError.
        """
        for name, view in self.views(rows).items():
            stored = arrays[f"{prefix}/{name}"]
            if self._room is self.states and stored.shape != view.shape:
                raise ValueError(name)
            view[...] = stored.reshape(view.shape)


def _in_whole_vectors(shape: int | tuple[int, ...]) -> tuple[int, ...]:
    """Pad an array's shape so that its last axis fills whole vectors of 8 numbers.

    A last axis of 2 or fewer is left as it is.
    """
    *others, last = np.atleast_1d(shape).tolist() or [0]
    return (*others, -(-last // 8) * 8) if last > 2 else tuple(np.atleast_1d(shape).tolist())


@inlined
def add_noise(words: Array, span: Record, key: int) -> None:
    for word in range(span.first, span.first + span.n_words if span.spread else span.first):
        words[u64(word)] += span.spread * bell(key, word)


@kernel
def _add_all_noise(words: Array, spans: Array, key: int) -> None:
    for span in spans:
        add_noise(words, span, key)
