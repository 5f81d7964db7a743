"""Keep each organism's memory for a learner or mechanism, and fill it in for each newborn.

Each organism's memory is one row of a structured array, which it keeps for life. The kernels here
see a row as plain 32-bit words, so one compiled copy serves every declaration.
"""

from collections.abc import Mapping

import numpy as np

from alife.extensions.layout import DOUBLE, NO_GENE, SPAN, WHOLE, RowLayout, add_noise
from alife.jit.compiled import copy_words, helper, i64, inlined, kernel, words_of
from alife.jit.draws import Clock, fold, key_at, named, uniform
from alife.jit.structs import Struct, array, constant, counter, enlarged, link
from alife.organisms.population import Population
from alife.terms import NOBODY, Array, Arrays, Record

EVERYONE = -1  # in place of a learner: a mechanism's memory has a row for every slot
INHERITS = named("inherits")


class Memory(Struct):
    """Holds the arrays that one learner or mechanism keeps for each organism.

    A learner's memory has a row for each organism that uses it. A mechanism's has one for each
    slot.
    """

    clock: Clock = link()
    population: Population = link()
    learner: int = constant(int)  # or EVERYONE
    purpose: int = constant(int)  # of its draws
    inherit: float = constant(float)  # the fraction of a parent's state that is passed on
    spans: Array = array(SPAN)
    start: Array = array(np.float32)  # a row before any noise
    words: Array = array(np.float32, 2)  # [row, word]. Not all of them are really floats.
    free: Array = array(np.int32)  # a stack of rows
    n_free: int = counter()

    def __init__(self, layout: RowLayout, population: Population, clock: Clock, name: str) -> None:
        self.layout, self.population, self.clock = layout, population, clock
        self.purpose, self.inherit, self.start = named(name), 0.0, layout.start.view(np.float32)
        self.free = np.zeros(0, np.int32)
        self.serve(EVERYONE, {})
        self._use(layout.start[:0])

    def serve(self, learner: int, genes: Mapping[str, int]) -> None:
        """Say which learner a table of organisms' memory belongs to, by the learner's index.

        `genes` maps each of the learner's arrays that is a copy of a gene to that gene's column.
        """
        self.learner, self.spans = learner, self.layout.spans(genes)

    @property
    def rows_in_use(self) -> Array:
        """Return the rows of a learner's or mechanism's memory that living organisms hold.

        They are given as indices, in order of the organisms' ids.
        """
        population = self.population
        if self.learner == EVERYONE:
            return population.slots
        return population.column("memory_row")[population.column("learner") == self.learner]

    def make_room(self, n_births: int) -> None:
        """Grow a learner's or mechanism's memory so that it has rows for the next newborns.

        A learner's grows until `n_births` rows are free, and a mechanism's until each slot has one.
        """
        n_before = len(self.rows)
        if self.learner == EVERYONE and n_before < len(self.population.table):
            self._use(enlarged(self.rows, len(self.population.table)))
        elif self.learner != EVERYONE and self.n_free < n_births:
            self._use(enlarged(self.rows, n_before + n_births - self.n_free))
            new = np.arange(len(self.rows) - 1, n_before - 1, -1, dtype=np.int32)
            self.free = np.resize(np.append(new, self.free[: self.n_free]), len(self.rows))
            self.n_free += len(new)

    def arrays(self, prefix: str) -> Arrays:
        """Copy the arrays that a learner or mechanism keeps for each organism, for a checkpoint.

        The rows of each are in order of the organisms' ids.
        """
        rows = self.rows_in_use
        return {
            f"{prefix}/{name}": view[rows] for name, view in self.layout.views(self.rows).items()
        }

    def restore(self, prefix: str, arrays: Arrays) -> None:
        """Fill a learner's or mechanism's empty memory from a checkpoint's arrays.

        The world's population must have been restored first.
        """
        table = self.population.table[: self.population.n]
        is_member = (table["learner"] == self.learner) | (self.learner == EVERYONE)
        self.make_room(n := int(is_member.sum()))
        if self.learner != EVERYONE:
            table["memory_row"][is_member], self.n_free = np.arange(n), self.n_free - n
        self.words[:n] = self.start
        self.layout.fill(self.rows[:n], prefix, arrays)

    def _use(self, rows: Array) -> None:
        self.rows, self.words = rows, rows.view(np.float32).reshape(len(rows), len(self.start))


@inlined
def _row_of(memory: Memory, slot: int) -> int:
    """Return an organism's row in one learner's or mechanism's memory, or NOBODY if it has none."""
    if slot == NOBODY or memory.learner == EVERYONE:
        return slot
    organism = memory.population.table[slot]
    return i64(organism.memory_row) if organism.learner == memory.learner else NOBODY


@helper
def _blend(own: Array, first: Array, second: Array, fraction: float, span: range) -> None:
    """Move part of a newborn's memory a fraction of the way to the mean of its parents' memories.

    `own` is the newborn's row, `first` and `second` are its parents', and `span` has the indices of
    the numbers to move.
    """
    for index in span:
        inherited = (
            first[index] if first[index] == second[index] else (first[index] + second[index]) / 2
        )
        if fraction == 1:
            own[index] = inherited
        elif inherited != own[index]:  # which spares a start that is infinite
            own[index] += fraction * (inherited - own[index])


@helper
def _move_portion(own: Array, theirs: Array, portion: float, span: range) -> None:
    """Move a portion of each number of a parent's store, those in `span`, to its newborn's."""
    for index in span:
        kept = theirs[index]
        theirs[index] = kept * (1 - portion)
        own[index] += kept - theirs[index]


@inlined
def _share_store(memory: Memory, child: Record, span: Record) -> None:
    """Give a newborn its portion of each parent's store in a mechanism's memory, and no more."""
    own, begin, end = memory.words[child.slot], i64(span.first), i64(span.first + span.n_words)
    for word in range(begin, end):
        own[word] = 0
    for parent in child.parent_slots:
        if parent != NOBODY and span.blend == DOUBLE:
            doubles = words_of(own, np.float64), words_of(memory.words[parent], np.float64)
            _move_portion(doubles[0], doubles[1], child.portion, range(begin // 2, end // 2))
        elif parent != NOBODY:
            _move_portion(own, memory.words[parent], child.portion, range(begin, end))


@helper
def _fill_row(memory: Memory, child: Record, row: int, first: int, second: int) -> None:
    """Fill a newborn's row of a learner's or mechanism's memory, by inheritance or afresh.

    `first` and `second` are its parents' rows in that memory, or NOBODY. A lone parent must be
    `first`. Whatever is not inherited gets its declared starting value.
    """
    own, key = memory.words[row], fold(key_at(memory.clock, 0, memory.purpose), child.id)
    fraction = memory.inherit * (first != NOBODY)
    gets_whole = uniform(key, INHERITS) < fraction
    for span in memory.spans:
        begin, end = i64(span.first), i64(span.first + span.n_words)
        other = second if span.average and second != NOBODY else first
        is_whole = fraction == 1 or (span.blend == WHOLE and gets_whole)
        if span.gene != NO_GENE:
            own[begin] = memory.population.genes[child.slot, span.gene]
        elif span.split and first != NOBODY:
            _share_store(memory, child, span)
        elif span.inherit and is_whole and other == first:
            copy_words(own, memory.words[first], begin, end)
        else:
            copy_words(own, memory.start, begin, end)
            add_noise(own, span, key)
            share = span.inherit * (1.0 if is_whole else fraction * (span.blend != WHOLE))
            if share and span.blend == DOUBLE:
                theirs = words_of(memory.words[first], np.float64)
                _blend(
                    words_of(own, np.float64), theirs, theirs, share, range(begin // 2, end // 2)
                )
            elif share:
                _blend(own, memory.words[first], memory.words[other], share, range(begin, end))


@inlined
def _has_room(memory: Memory, newborns: Array) -> bool:
    if memory.learner == EVERYONE:
        return len(memory.words) >= memory.population.table.size
    n_wanted = 0
    for slot in newborns:
        n_wanted += memory.population.table[slot].learner == memory.learner
    return n_wanted <= memory.n_free


@kernel
def renew(memory: Memory) -> bool:
    """Update a learner's or mechanism's memory after a step's births and deaths.

    Each newborn gets a row, and then the rows of the dead are freed. If there are too few rows,
    change nothing and return True, which asks for more room.
    """
    population = memory.population
    newborns = population.order[population.n - population.n_born : population.n]
    if not _has_room(memory, newborns):
        return True
    for slot in newborns:
        child = population.table[slot]
        if child.learner == memory.learner:
            memory.n_free -= 1
            child.memory_row = memory.free[memory.n_free]
        row = _row_of(memory, i64(slot))
        if row != NOBODY:
            first = _row_of(memory, i64(child.parent_slots[0]))
            second = _row_of(memory, i64(child.parent_slots[1]))
            _fill_row(memory, child, row, second if first == NOBODY else first, second)
    for slot in population.dying[: population.n_dying]:
        if population.table[slot].learner == memory.learner:
            memory.free[memory.n_free] = population.table[slot].memory_row
            memory.n_free += 1
    return False


@kernel
def start_all(memory: Memory) -> None:
    """Give every living organism its starting memory for a mechanism that has just been added."""
    population = memory.population
    for slot in population.order[: population.n]:
        _fill_row(memory, population.table[slot], i64(slot), NOBODY, NOBODY)
