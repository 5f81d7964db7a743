"""Level 9. Rule induction under a shared, binding rulebook.

Rules come before the label as *motions*: the simplest ones stand permanently, and members table
those that they induce. Every member's move is evidence on every motion. One that is proven is
enacted, and a law whose value then fades is repealed. The laws rank the moves; an organism's own
rules only choose among those that the laws rank within its `leeway` of the best.
"""

from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import helper, inlined, kernel, scratch
from alife.learners.builtin.habit import appraise, indivisible, width
from alife.learners.builtin.hindsight import (
    MAX_TERMS,
    YOUTH,
    describe,
    hindsight,
    hold_over,
    survey,
)
from alife.learners.builtin.rulebook import (
    ALWAYS,
    FLAT,
    UNUSED,
    adopt,
    amount,
    facts_of,
    in_words,
    revise,
    rulebook,
    strength,
    strike,
    verdict,
)
from alife.learners.builtin.rules import N_RULES, Rules, reflect
from alife.learners.engine.compiled_learner import best
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record

N_LAWS = 32
N_TABLED = 6
SITTING = 25  # lessons between votes
HEARING = 2000  # lessons before a motion's evidence is cleared, and a tabled one lapses
PROVEN = 7  # the error that a motion would remove, in variances
PROVEN_TABLED = 20  # higher, because members table so many
FAILED = 1  # the same, for a law to be kept


@kernel
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    lawful, scores = scratch(N_DIRECTIONS, np.float32), scratch(N_DIRECTIONS, np.float32)
    move = scratch(MAX_TERMS, np.float32)[: 2 * width(memory[0])]
    for row in range(selves.size):
        state, top = memory[row], -np.inf
        survey(state, seen[row])
        for direction in range(N_DIRECTIONS):
            facts = facts_of(seen[row, direction], width(state))
            describe(state, seen[row, direction], move)
            lawful[direction] = verdict(shared, facts, move)
            scores[direction] = lawful[direction] + verdict(state, facts, move)
            top = max(top, lawful[direction])
        for direction in range(N_DIRECTIONS):
            if lawful[direction] < top - state.leeway:
                scores[direction] = -np.inf
        directions[row] = best(scores, selves[row].key)


@inlined
def _n_standing(book: Record) -> int:
    """The first motions, one for each term."""
    return book.support.size - N_TABLED


@inlined
def _clear(book: Record, motion: int) -> None:
    book.support[motion] = book.testimony[motion] = 0
    if motion >= _n_standing(book):
        book.motion_needs[motion] = UNUSED


@helper
def _sit(book: Record) -> None:
    """Enact the best proven motion, and repeal the laws that have failed."""
    chosen, proof = UNUSED, 1.0
    for motion in range(book.support.size):
        needed = (PROVEN if motion < _n_standing(book) else PROVEN_TABLED) * book.variance
        found = book.support[motion] ** 2 / (book.testimony[motion] + 1) / needed
        if found > proof:
            chosen, proof = motion, found
    if chosen != UNUSED:
        needs, subject = book.motion_needs[chosen], book.motion_subjects[chosen]
        evidence = book.testimony[chosen] + 1
        book.n_enacted += adopt(book, needs, subject, book.support[chosen] / evidence, evidence)
        _clear(book, chosen)
    for law in range(N_LAWS):
        if book.needs[law] != UNUSED and strength(book, law) < FAILED * book.variance:
            strike(book, law)
            book.n_repealed += 1


@helper
def _testify(book: Record, facts: int, move: Array, target: float) -> None:
    """Put one move on the record."""
    error = target - verdict(book, facts, move)
    revise(book, facts, move, error, book.law_span)
    book.n_lessons += 1
    book.variance += (error**2 + 0.01 - book.variance) / min(book.n_lessons, HEARING)
    for motion in range(book.support.size):
        times = amount(book.motion_needs[motion], book.motion_subjects[motion], facts, move)
        book.support[motion] += times * error
        book.testimony[motion] += times * times
    if book.n_lessons % SITTING == 0:
        _sit(book)
    if book.n_lessons % HEARING == 0:
        for motion in range(book.support.size):
            _clear(book, motion)


@inlined
def _table(state: Record, book: Record) -> None:
    """Hand a rule of its own to the label, if there is a place for one.

    Flat rules stay private: as laws they would blame a direction for its whole surroundings.
    """
    for motion in range(_n_standing(book), book.support.size):
        if book.motion_needs[motion] == UNUSED:
            for rule in range(N_RULES):
                if state.needs[rule] > ALWAYS and state.subjects[rule] != FLAT:
                    book.motion_needs[motion] = state.needs[rule]
                    book.motion_subjects[motion] = state.subjects[rule]
                    strike(state, rule)
                    return


@kernel
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_TERMS, np.float32)[: 2 * width(memory[0])]
    for lesson in lessons:
        state, facts = memory[lesson.row], facts_of(lesson.observed, width(memory[0]))
        describe(state, lesson.observed, move)
        gain, expected = appraise(state, lesson), verdict(shared, facts, move)
        reflect(state, shared, facts, move, gain - expected)
        if not shared.rulebook:
            continue
        _table(state, shared)
        if shared.n_lessons < YOUTH:
            _testify(shared, facts, move, gain)
            continue
        if state.has_last:
            target = state.last_gain + state.foresight * expected
            _testify(shared, state.last_facts, state.last_move, target)
        hold_over(state, move, gain)
        state.last_facts = facts


class Regulation(Rules):
    settings = LEARNER_SETTINGS["regulation"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        last_facts = {"last_facts": State(dtype="int64", inherit=False)}
        own = super().own_state(n_features) | hindsight(n_features, 2 * n_features) | last_facts
        return indivisible(own)

    def shared_state(self, n_features: int) -> dict[str, State]:
        n_terms = 2 * n_features
        n = n_terms + N_TABLED
        return {
            **rulebook(N_LAWS),
            "motion_needs": State(n, start=[ALWAYS] * n_terms + [UNUSED] * N_TABLED, dtype="int64"),
            "motion_subjects": State(n, start=[*range(n_terms), *[0] * N_TABLED], dtype="int32"),
            "support": State(n),  # the sum of each motion's amounts times the errors
            "testimony": State(n),  # and of its squared amounts
            "variance": State(),
            **dict.fromkeys(("n_lessons", "n_enacted", "n_repealed"), State(dtype="int64")),
        }

    def indices(self, n_features: int) -> dict[str, range]:
        return dict.fromkeys(("subjects", "motion_subjects"), range(FLAT, 2 * n_features))

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return (
            f"The rulebook ({shared['n_enacted']} enacted, {shared['n_repealed']} repealed):\n"
            f"{in_words(shared, self.names)}\nIts own rules:\n{in_words(memory, self.names)}"
        )
