"""Level 9. Rule induction under a shared, binding rulebook.

Rules come before the label as *motions*: the simplest ones stand permanently, and members table
those that they induce. Every member's move is evidence on every motion. One that is proven is
enacted, and a law whose value then fades is repealed. The laws rank the moves; an organism's own
rules only choose among those that the laws rank within its `leeway` of the best.
"""

from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import helper, inlined, kernel, scratch, u64
from alife.jit.vectors import highest, lane_numbers, store, vector, vector_at, where, zeros
from alife.learners.builtin.habit import appraise, indivisible
from alife.learners.builtin.hindsight import (
    MAX_TERMS,
    YOUTH,
    describe,
    describe_all,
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
    amounts,
    facts_of,
    in_words,
    revise,
    rulebook,
    strength,
    strike,
    verdict,
    verdicts,
)
from alife.learners.builtin.rules import N_RULES, Rules, reflect
from alife.learners.engine.built_in import best
from alife.learners.engine.turns import Cohort, all_places, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

N_LAWS = 32
N_TABLED = 6
SITTING = 25  # lessons between votes
HEARING = 2000  # lessons before a motion's evidence is cleared, and a tabled one lapses
PROVEN = 7  # the error that a motion would remove, in variances
PROVEN_TABLED = 20  # higher, because members table so many
FAILED = 1  # the same, for a law to be kept
ROOM_FOR_ROWS = (1 + MAX_TERMS) * N_LANES


@inlined
def _n_in_use(book: Record) -> int:
    """Return how many laws there are, up to the last that is in force."""
    n = N_LAWS
    while n and book.needs[n - 1] == UNUSED:
        n -= 1
    return n


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, laws, rows = cohort.turns, cohort.shared[0], scratch(ROOM_FOR_ROWS, np.float32)
    n, n_laws = turns.n_features, _n_in_use(laws)
    store(rows, zeros(N_LANES) + 1)
    for place in places(cohort, part):
        move, around = move_at(cohort, place), turns.seen[place]
        state = cohort.memory[move.row]
        survey(state, around, n)
        describe_all(state, around, n, rows[N_LANES:])
        lawful = verdicts(laws, n_laws, around, n, rows)
        top = highest(where(lane_numbers(lawful) < N_DIRECTIONS, lawful, -np.inf))
        scores = lawful + verdicts(state, N_RULES, around, n, rows)
        move.direction = best(
            where(lawful < top - state.leeway, -np.inf, scores), move.key, N_DIRECTIONS
        )


@inlined
def _clear(book: Record, motion: int, n_standing: int) -> None:
    book.support[motion] = book.testimony[motion] = 0
    if motion >= n_standing:
        book.motion_needs[motion] = UNUSED


@helper
def _sit(book: Record, n_standing: int) -> None:
    """Enact the best proven motion, and repeal the laws that have failed."""
    chosen, proof = UNUSED, 1.0
    for motion in range(n_standing + N_TABLED):
        needed = (PROVEN if motion < n_standing else PROVEN_TABLED) * book.variance
        found = book.support[motion] ** 2 / (book.testimony[motion] + 1) / needed
        if found > proof:
            chosen, proof = motion, found
    if chosen != UNUSED:
        needs, subject = book.motion_needs[chosen], book.motion_subjects[chosen]
        evidence = book.testimony[chosen] + 1
        book.n_enacted += adopt(
            book, N_LAWS, needs, subject, book.support[chosen] / evidence, evidence
        )
        _clear(book, chosen, n_standing)
    for law in range(N_LAWS):
        if book.needs[law] != UNUSED and strength(book, law) < FAILED * book.variance:
            strike(book, law)
            book.n_repealed += 1


@helper
def _testify(book: Record, facts: int, terms: Array, n_standing: int, target: float) -> None:
    """Put one move on the record. The first `n_standing` motions are one for each term."""
    times = amounts(book, _n_in_use(book), facts, terms)
    error = target - verdict(book, times)
    revise(book, times, error, book.law_span)
    book.n_lessons += 1
    book.variance += (error**2 + 0.01 - book.variance) / min(book.n_lessons, HEARING)
    moved = scratch(MAX_TERMS, np.float32)
    store(moved, zeros(MAX_TERMS))
    for motion in range(n_standing):
        moved[u64(motion)] = terms[u64(motion)]
    for motion in range(n_standing, n_standing + N_TABLED):
        moved[motion] = amount(
            book.motion_needs[motion], book.motion_subjects[motion], facts, terms
        )
    motions = vector_at(moved, 0, vector(book.support))
    store(book.support, vector(book.support) + error * motions)
    store(book.testimony, vector(book.testimony) + motions * motions)
    if book.n_lessons % SITTING == 0:
        _sit(book, n_standing)
    if book.n_lessons % HEARING == 0:
        for motion in range(n_standing + N_TABLED):
            _clear(book, motion, n_standing)


@inlined
def _table(state: Record, book: Record, n_standing: int) -> None:
    """Hand a rule of its own to the label, if there is a place for one.

    Flat rules stay private: as laws they would blame a direction for its whole surroundings.
    """
    for motion in range(n_standing, n_standing + N_TABLED):
        if book.motion_needs[motion] == UNUSED:
            for rule in range(N_RULES):
                if state.needs[rule] > ALWAYS and state.subjects[rule] != FLAT:
                    book.motion_needs[motion] = state.needs[rule]
                    book.motion_subjects[motion] = state.subjects[rule]
                    strike(state, rule)
                    return
            return


@kernel
def _study(cohort: Cohort) -> None:
    book, n, terms = cohort.shared[0], cohort.turns.n_features, scratch(MAX_TERMS, np.float32)
    for place in all_places(cohort):
        move = move_at(cohort, place)
        state, facts = cohort.memory[move.row], facts_of(move.observed)
        describe(state, move.observed, n, terms)
        gain = appraise(state, move)
        expected = verdict(book, amounts(book, _n_in_use(book), facts, terms))
        reflect(state, book, facts, terms, n, gain - expected)
        if not book.rulebook:
            continue
        _table(state, book, 2 * n)
        if book.n_lessons < YOUTH:
            _testify(book, facts, terms, 2 * n, gain)
            continue
        if state.has_last:
            target = state.last_gain + state.foresight * expected
            _testify(book, state.last_facts, state.last_move[:], 2 * n, target)
        hold_over(state, terms, gain)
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
