"""Induce rules as `rules` does, under shared laws that bind the whole label (level 9).

A *motion* is a rule that may become a law. The simplest rules are *standing* motions, which are
never dropped, and members propose others from the rules that they induce. Every member's move is
evidence on every motion. A motion that would remove enough error is enacted, and a law whose value
then fades is repealed. The laws score the moves. An organism's own rules only choose among the
moves that score within its `leeway` of the best.
"""

from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import helper, inlined, kernel, scratch, u64
from alife.learners.builtin import habit, hindsight, rulebook
from alife.learners.builtin.hindsight import MAX_TERMS, WARM_UP
from alife.learners.builtin.rulebook import ALWAYS, FLAT, UNUSED
from alife.learners.builtin.rules import N_RULES, Rules, learn_from_move
from alife.learners.engine.built_in import best
from alife.learners.engine.turns import Cohort, all_places, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

N_LAWS = 32
N_PROPOSED = 6
VOTE_EVERY = 25  # lessons between votes
EVIDENCE_SPAN = 2000  # lessons before a motion's evidence is cleared, and a proposed one lapses
PROVEN = 7  # a motion is enacted if it would remove this much error, in variances
PROVEN_PROPOSED = 20  # higher, because members propose so many
FAILED = 1  # a law is repealed if it removes less error than this, in variances
ROWS_SIZE = (1 + MAX_TERMS) * N_LANES


@inlined
def _n_in_use(book: Record) -> int:
    """Return how far the table of `regulation`'s shared rules must be read to find all in force.

    That is one more than the index of the last rule in force, or 0 if there is none.
    """
    n = N_LAWS
    while n and book.needs[n - 1] == UNUSED:
        n -= 1
    return n


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, laws, rows = cohort.turns, cohort.shared[0], scratch(ROWS_SIZE, np.float32)
    n, n_laws = turns.n_features, _n_in_use(laws)
    vec.store(rows, vec.zeros(N_LANES) + 1)
    for place in places(cohort, part):
        move, around = move_at(cohort, place), turns.seen[place]
        state = cohort.memory[move.row]
        hindsight.survey(state, around, n)
        hindsight.describe_all(state, around, n, rows[N_LANES:])
        lawful = rulebook.verdicts(laws, n_laws, around, n, rows)
        top = vec.highest(vec.where(vec.lane_numbers(lawful) < N_DIRECTIONS, lawful, -np.inf))
        scores = lawful + rulebook.verdicts(state, N_RULES, around, n, rows)
        move.direction = best(
            vec.where(lawful < top - state.leeway, -np.inf, scores), move.key, N_DIRECTIONS
        )


@inlined
def _clear(book: Record, motion: int, n_standing: int) -> None:
    """Forget the evidence for one motion, a rule that `regulation` might make a shared law.

    The first `n_standing` motions are permanent. The rest were proposed by organisms, and such a
    one is dropped as well.
    """
    book.support[motion] = book.testimony[motion] = 0
    if motion >= n_standing:
        book.motion_needs[motion] = UNUSED


@helper
def _vote(book: Record, n_standing: int) -> None:
    """Make `regulation`'s best-proven candidate rule a shared law, and repeal the weak laws.

    Both are judged by how much squared error they remove from the predictions of reward. The
    candidate that is furthest above its threshold of proof wins, if any is above it.
    """
    chosen, proof = UNUSED, 1.0
    for motion in range(n_standing + N_PROPOSED):
        needed = (PROVEN if motion < n_standing else PROVEN_PROPOSED) * book.variance
        found = book.support[motion] ** 2 / (book.testimony[motion] + 1) / needed
        if found > proof:
            chosen, proof = motion, found
    if chosen != UNUSED:
        needs, subject = book.motion_needs[chosen], book.motion_subjects[chosen]
        evidence = book.testimony[chosen] + 1
        book.n_enacted += rulebook.adopt(
            book, N_LAWS, needs, subject, book.support[chosen] / evidence, evidence
        )
        _clear(book, chosen, n_standing)
    for law in range(N_LAWS):
        if book.needs[law] != UNUSED and rulebook.strength(book, law) < FAILED * book.variance:
            rulebook.remove(book, law)
            book.n_repealed += 1


@helper
def _record_evidence(
    book: Record, facts: int, terms: Array, n_standing: int, target: float
) -> None:
    """Update `regulation`'s shared laws from one move, and add to each candidate law's evidence.

    Every VOTE_EVERY moves, a vote enacts and repeals laws. The first `n_standing` candidates are
    permanent, one for each of the move's inputs in `terms`.
    """
    times = rulebook.amounts(book, _n_in_use(book), facts, terms)
    error = target - rulebook.verdict(book, times)
    rulebook.revise(book, times, error, book.law_span)
    book.n_lessons += 1
    book.variance += (error**2 + 0.01 - book.variance) / min(book.n_lessons, EVIDENCE_SPAN)
    moved = scratch(MAX_TERMS, np.float32)
    vec.store(moved, vec.zeros(MAX_TERMS))
    for motion in range(n_standing):
        moved[u64(motion)] = terms[u64(motion)]
    for motion in range(n_standing, n_standing + N_PROPOSED):
        moved[motion] = rulebook.amount(
            book.motion_needs[motion], book.motion_subjects[motion], facts, terms
        )
    motions = vec.vector_at(moved, 0, vec.vector(book.support))
    vec.store(book.support, vec.vector(book.support) + error * motions)
    vec.store(book.testimony, vec.vector(book.testimony) + motions * motions)
    if book.n_lessons % VOTE_EVERY == 0:
        _vote(book, n_standing)
    if book.n_lessons % EVIDENCE_SPAN == 0:
        for motion in range(n_standing + N_PROPOSED):
            _clear(book, motion, n_standing)


@inlined
def _propose(state: Record, book: Record, n_standing: int) -> None:
    """Make one of a `regulation` organism's own rules a candidate for a shared law, if it fits.

    The organism gives the rule up, and nothing happens if the list of candidates is full. Rules
    that add a fixed value stay private: as laws they would blame a direction for its whole
    surroundings.
    """
    for motion in range(n_standing, n_standing + N_PROPOSED):
        if book.motion_needs[motion] == UNUSED:
            for rule in range(N_RULES):
                if state.needs[rule] > ALWAYS and state.subjects[rule] != FLAT:
                    book.motion_needs[motion] = state.needs[rule]
                    book.motion_subjects[motion] = state.subjects[rule]
                    rulebook.remove(state, rule)
                    return
            return


@kernel
def _study(cohort: Cohort) -> None:
    book, n, terms = cohort.shared[0], cohort.turns.n_features, scratch(MAX_TERMS, np.float32)
    for place in all_places(cohort):
        move = move_at(cohort, place)
        state, facts = cohort.memory[move.row], rulebook.facts_of(move.observed)
        hindsight.describe(state, move.observed, n, terms)
        gain = habit.appraise(state, move)
        expected = rulebook.verdict(book, rulebook.amounts(book, _n_in_use(book), facts, terms))
        learn_from_move(state, book, facts, terms, n, gain - expected)
        if not book.rulebook:
            continue
        _propose(state, book, 2 * n)
        if book.n_lessons < WARM_UP:
            _record_evidence(book, facts, terms, 2 * n, gain)
            continue
        if state.has_last:
            target = state.last_gain + state.foresight * expected
            _record_evidence(book, state.last_facts, state.last_move[:], 2 * n, target)
        hindsight.hold_over(state, terms, gain)
        state.last_facts = facts


class Regulation(Rules):
    """The learner `regulation` induces if-then rules, under laws that bind its whole label.

    Each organism finds rules as `rules` does, and proposes some of them as laws. The moves of all
    the organisms are evidence for or against each proposal. One that is well proven is enacted, and
    a law that stops being useful is repealed. The laws score the directions, and an organism's own
    rules only choose among those that score nearly the best.
    """

    settings = LEARNER_SETTINGS["regulation"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        last_facts = {"last_facts": State(dtype="int64", inherit=False)}
        delayed = hindsight.declare(n_features, 2 * n_features)
        return habit.indivisible(super().own_state(n_features) | delayed | last_facts)

    def shared_state(self, n_features: int) -> dict[str, State]:
        n_terms = 2 * n_features
        n = n_terms + N_PROPOSED
        return {
            **rulebook.declare(N_LAWS),
            "motion_needs": State(
                n, start=[ALWAYS] * n_terms + [UNUSED] * N_PROPOSED, dtype="int64"
            ),
            "motion_subjects": State(n, start=[*range(n_terms), *[0] * N_PROPOSED], dtype="int32"),
            "support": State(n),  # the sum of each motion's amounts times the errors
            "testimony": State(n),  # the sum of each motion's squared amounts
            "variance": State(),
            **dict.fromkeys(("n_lessons", "n_enacted", "n_repealed"), State(dtype="int64")),
        }

    def indices(self, n_features: int) -> dict[str, range]:
        return dict.fromkeys(("subjects", "motion_subjects"), range(FLAT, 2 * n_features))

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return (
            f"The rulebook ({shared['n_enacted']} enacted, {shared['n_repealed']} repealed):\n"
            f"{rulebook.in_words(shared, self.names)}\n"
            f"Its own rules:\n{rulebook.in_words(memory, self.names)}"
        )
