"""Kernels for what a newborn's learner gets from its parents: their memory, or their moves."""

from alife.jit.compiled import inlined, kernel
from alife.jit.draws import fold
from alife.organisms.state import N_RECENT
from alife.terms import N_FEATURES, NOBODY, Array, Record


@inlined
def _parent_row(organisms: Array, child: Record, which: int) -> int:
    """A parent's row, if it has one in the same memory."""
    slot = child.parent_slots[which]
    same = slot != NOBODY and organisms[slot].learner == child.learner
    return organisms[slot].memory_row if same else NOBODY


@kernel
def find_parent_rows(organisms: Array, newborns: Array, parent_rows: Array) -> None:
    for index, slot in enumerate(newborns):
        for which in range(2):
            parent_rows[index, which] = _parent_row(organisms, organisms[slot], which)


@inlined
def _has_swapped(organisms: Array, child: Record) -> bool:
    """Whether a newborn has moves to recall, and a learner that no parent had."""
    swapped = child.n_recent > 0
    for parent in child.parent_slots:
        swapped &= parent == NOBODY or organisms[parent].learner != child.learner
    return swapped


@kernel
def count_swaps(organisms: Array, newborns: Array, by_learner: Array) -> None:
    for slot in newborns:
        by_learner[organisms[slot].learner] += _has_swapped(organisms, organisms[slot])


@kernel
def list_recent_moves(
    organisms: Array,
    recent: Array,
    newborns: Array,
    first_row: int,
    n_each: int,
    key: int,
    lessons: Array,
) -> int:
    """List the last `n_each` moves of the newborns that have swapped. Returns how many."""
    n = 0
    for index, slot in enumerate(newborns):
        child = organisms[slot]
        if not _has_swapped(organisms, child):
            continue
        for move in range(max(child.n_recent - n_each, 0), child.n_recent):
            lesson = lessons[n]
            lesson.row, lesson.lineage = first_row + index, child.lineage
            lesson.key = fold(fold(key, child.id), move)
            for feature in range(N_FEATURES):
                lesson.observed[feature] = recent[child.recent_row, move % N_RECENT, feature]
            lesson.reward = recent[child.recent_row, move % N_RECENT, N_FEATURES]
            n += 1
    return n
