"""Store, apply and print the if-then rules of the learners `rules` and `regulation`.

A *book* is a record that holds a set of rules. A test is "this feature is at least so much". A
move's *facts* are the tests that it passes, held as bits. A rule *needs* some tests, and adds its
value to the score of a move that passes them: either once (a *flat* rule), or for each unit by
which one feature, its *subject*, is above the usual.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, lowest_bit, scratch, u64
from alife.jit.vectors import Vector
from alife.learners.builtin.habit import SCALE, SPREAD
from alife.learners.engine.built_in import across
from alife.learners.engine.turns import MAX_WIDTH
from alife.terms import N_LANES, Array, Record

THRESHOLDS = np.outer(SPREAD, (0.25, 0.75, 1.75)).astype(np.float32)  # [feature, grade]
N_GRADES = THRESHOLDS.shape[1]
_BY_GRADE = THRESHOLDS.T.copy()
_BY_TEST = np.append(THRESHOLDS.ravel()[:63], np.float32(-np.inf))  # all pass the last

ALWAYS = 0
UNUSED = -1  # the `needs` of an empty place in a book, which no move can meet
FLAT = -1  # in place of a subject
MAX_RULES = 32


def declare(n_rules: int) -> dict[str, State]:
    """Declare the arrays that hold a learner's `n_rules` if-then rules, which all begin unused."""
    return {
        "needs": State(n_rules, start=UNUSED, dtype="int64"),
        "subjects": State(n_rules, dtype="int32"),
        "values": State(n_rules),
        "evidence": State(n_rules),  # the sum of its squared amounts so far
    }


@inlined
def _to_every_third(bits: int) -> int:
    """Move bit `i` of a 21-bit number to bit `3 * i`, leaving zeros between."""
    bits = (bits | bits << 32) & 0x1F00000000FFFF
    bits = (bits | bits << 16) & 0x1F0000FF0000FF
    bits = (bits | bits << 8) & 0x100F00F00F00F00F
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3
    return (bits | bits << 2) & 0x1249249249249249


@inlined
def facts_of(observed: Array) -> int:
    """Return a bit for each test of the form "feature >= threshold" that a move passes."""
    features, facts = vec.vector(observed), 0
    for grade in range(N_GRADES):
        passed = vec.lane_bits(features >= vec.vector_at(_BY_GRADE, grade * MAX_WIDTH, features))
        facts |= _to_every_third(passed) << grade
    return facts


@inlined
def amount(needs: int, subject: int, facts: int, terms: Array) -> float:
    """Return how many times the value of a learner's if-then rule counts in one move's score.

    It is 0 if the move fails the rule's tests, and 1 if the rule adds a fixed value. Otherwise the
    rule pays for each unit of one input, and it is that input, `terms[subject]`.
    """
    times = terms[u64(max(subject, 0))] * f32(subject != FLAT) + f32(subject == FLAT)
    return times * f32(needs & facts == needs)


@inlined
def amounts(book: Record, n_rules: int, facts: int, terms: Array) -> Vector:
    """Return how many times the value of each of a learner's if-then rules counts for one move."""
    found, like = scratch(MAX_RULES, np.float32), vec.vector(book.values)
    vec.store(found, vec.zeros(like))
    for rule in range(n_rules):
        found[rule] = amount(book.needs[rule], book.subjects[rule], facts, terms)
    return vec.vector_at(found, 0, like)


@inlined
def verdict(book: Record, times: Vector) -> float:
    """Return what a learner's if-then rules predict that one move will pay.

    That is the sum of the rules' values, each multiplied by its entry in `times`.
    """
    return vec.total(vec.vector(book.values) * times)


@inlined
def _passes(test: int, around: Array, n: int) -> Vector:
    """Return 1 for each direction whose features pass one test of a learner's if-then rule.

    A test compares one feature with a threshold, except for number 63, which everything passes.
    """
    feature = test // N_GRADES
    passes = across(around, feature * (feature < n)) >= _BY_TEST[u64(test)]
    return passes * f32((feature < n) | (test == 63))


@inlined
def verdicts(book: Record, n_rules: int, around: Array, n: int, rows: Array) -> Vector:
    """Return what a learner's if-then rules predict that a move in each direction will pay.

    `rows[input, direction]` has a row of ones, for the rules that add a fixed value, and then a row
    for each input that a rule's value can be multiplied by.
    """
    scores = vec.zeros(N_LANES)
    for rule in range(n_rules):
        tests = max(book.needs[rule], ALWAYS)
        times = across(rows, book.subjects[rule] - FLAT) * f32(book.needs[rule] != UNUSED)
        times = times * _passes(min(lowest_bit(u64(tests)), 63), around, n)
        while tests & tests - 1:  # only a rule that a user wrote has several
            tests &= tests - 1
            times = times * _passes(lowest_bit(u64(tests)), around, n)
        scores = scores + book.values[rule] * times
    return scores


@inlined
def revise(book: Record, times: Vector, error: float, max_evidence: float) -> None:
    """Adjust the values of a learner's if-then rules, to predict one move's reward better.

    `error` is the reward less the prediction. Only the rules that applied to the move change, and
    the more evidence a rule already has, the less it changes.
    """
    evidence = vec.vector(book.evidence)
    levers = times / (evidence + 1)
    step = error / (1 + vec.total(times * levers))
    vec.store(book.values, vec.vector(book.values) + step * levers)
    vec.store(book.evidence, vec.smaller(evidence + times * times, max_evidence))


@inlined
def strength(book: Record, rule: int) -> float:
    """Estimate how much one of a learner's rules has improved its predictions of reward.

    The estimate is of the squared error that the rule has removed: its value squared, times its
    evidence.
    """
    return book.values[rule] ** 2 * book.evidence[rule]


@inlined
def adopt(
    book: Record, n_rules: int, needs: int, subject: int, value: float, evidence: float
) -> bool:
    """Replace a learner's weakest if-then rule with a new one, and return whether that was done.

    It is not done if the learner already has the rule, or if the new rule would remove no more
    error from its predictions than the weakest does.
    """
    weakest = 0
    for rule in range(n_rules):
        if book.needs[rule] == needs and book.subjects[rule] == subject:
            return False
        weakest = rule if strength(book, rule) < strength(book, weakest) else weakest
    if value**2 * evidence <= strength(book, weakest):
        return False
    book.needs[weakest], book.subjects[weakest] = needs, subject
    book.values[weakest], book.evidence[weakest] = value, evidence
    return True


@inlined
def remove(book: Record, rule: int) -> None:
    book.needs[rule], book.values[rule], book.evidence[rule] = UNUSED, 0, 0


def in_words(book: Mapping[str, Array], names: Sequence[str]) -> str:
    """Return a learner's if-then rules as text, with the most useful first.

    Rules that score all directions alike are left out, since they cannot affect the choice.
    """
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
