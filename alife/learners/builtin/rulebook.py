"""If-then rules: what they say of a move, and how they read. Shared by `rules` and `regulation`.

A test is "this feature is at least so much". A move's *facts* are the tests that it passes, held as
bits. A rule *needs* some tests, and to a move that passes them it adds its value: either flat, or
for each unit by which one feature, its *subject*, is above the usual.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined
from alife.learners.builtin.habit import SCALE, SPREAD
from alife.terms import Array, Record

THRESHOLDS = np.outer(SPREAD, (0.25, 0.75, 1.75)).astype(np.float32)
N_GRADES = THRESHOLDS.shape[1]

ALWAYS = 0
UNUSED = -1  # needs more tests than there are
FLAT = -1  # in place of a subject


def rulebook(n_rules: int) -> dict[str, State]:
    return {
        "needs": State(n_rules, start=UNUSED, dtype="int64"),
        "subjects": State(n_rules, dtype="int32"),
        "values": State(n_rules),
        "evidence": State(n_rules),  # the sum of its squared amounts so far
    }


@inlined
def facts_of(seen: Array, n_features: int) -> int:
    facts = 0
    for feature in range(n_features):
        for grade in range(N_GRADES):
            facts |= (seen[feature] >= THRESHOLDS[feature, grade]) << (feature * N_GRADES + grade)
    return facts


@inlined
def amount(needs: int, subject: int, facts: int, move: Array) -> float:
    """How many times a rule's value counts for a move."""
    times = f32(1) if subject == FLAT else move[subject]
    return times * f32(needs & facts == needs)


@inlined
def verdict(book: Record, facts: int, move: Array) -> float:
    total = f32(0)
    for rule in range(book.needs.size):
        total += book.values[rule] * amount(book.needs[rule], book.subjects[rule], facts, move)
    return total


@inlined
def revise(book: Record, facts: int, move: Array, error: float, max_evidence: float) -> None:
    """Share an error among the rules that applied, least to those with the most evidence."""
    leverage = 1.0
    for rule in range(book.needs.size):
        times = amount(book.needs[rule], book.subjects[rule], facts, move)
        leverage += times * times / (book.evidence[rule] + 1)
    for rule in range(book.needs.size):
        times = amount(book.needs[rule], book.subjects[rule], facts, move)
        book.values[rule] += error * times / ((book.evidence[rule] + 1) * leverage)
        book.evidence[rule] = min(book.evidence[rule] + times * times, max_evidence)


@inlined
def strength(book: Record, rule: int) -> float:
    """Roughly the squared error that a rule has removed."""
    return book.values[rule] ** 2 * book.evidence[rule]


@inlined
def adopt(book: Record, needs: int, subject: int, value: float, evidence: float) -> bool:
    """Put a new rule in place of the weakest, if it is stronger. Returns whether it was."""
    weakest = 0
    for rule in range(book.needs.size):
        if book.needs[rule] == needs and book.subjects[rule] == subject:
            return False
        weakest = rule if strength(book, rule) < strength(book, weakest) else weakest
    if value**2 * evidence <= strength(book, weakest):
        return False
    book.needs[weakest], book.subjects[weakest] = needs, subject
    book.values[weakest], book.evidence[weakest] = value, evidence
    return True


@inlined
def strike(book: Record, rule: int) -> None:
    book.needs[rule], book.values[rule], book.evidence[rule] = UNUSED, 0, 0


def in_words(book: Mapping[str, Array], names: Sequence[str]) -> str:
    """The rules that bear on the choice of a move, strongest first."""
    lines = []
    for rule in np.argsort(-(book["values"] ** 2) * book["evidence"], kind="stable"):
        needs, subject, value = (book[name][rule] for name in ("needs", "subjects", "values"))
        if needs == UNUSED or subject >= len(names):
            continue
        tests = [divmod(test, N_GRADES) for test in range(THRESHOLDS.size) if needs >> test & 1]
        clauses = " and ".join(f"{names[f]} >= {THRESHOLDS[f, grade]:.3g}" for f, grade in tests)
        effect = (
            f"{value:+.2f}"
            if subject == FLAT
            else f"{value * SCALE[subject]:+.2f} per {names[subject]}"
        )
        lines.append(f"  {f'if {clauses}' if tests else 'always'}: {effect}")
    return "\n".join(lines) or "  none yet"
