"""Level 4. Induction of readable if-then rules.

Every few steps the organism looks over its diary for the rule that best explains what its rules so
far do not. It tries the simplest ones, then narrows the best by one more test if that pays.
"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, helper, i64, inlined, kernel, lowest_bit, scratch, u64
from alife.jit.vectors import (
    Vector,
    bits_as_lanes,
    highest,
    lane_bits,
    lane_numbers,
    row_of,
    store,
    store_row,
    vector,
    vector_at,
    where,
    zeros,
)
from alife.learners.builtin.habit import MAX_LANES, contrasts, digest, habit, indivisible
from alife.learners.builtin.rulebook import (
    ALWAYS,
    FLAT,
    adopt,
    amount,
    amounts,
    facts_of,
    in_words,
    revise,
    rulebook,
    verdict,
    verdicts,
)
from alife.learners.engine.built_in import BuiltIn, Kernel, best_or_whim
from alife.learners.engine.turns import MAX_WIDTH, Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_LANES, Array, Record

N_RULES = 6
DIARY = 16  # moves
REVIEW = 8  # moves between inductions
DAMPING = 2  # evidence that every rule is taken to have against it
ROOM_FOR_ROWS = MAX_LANES + N_LANES


@inlined
def _evidence(sums: Vector, squares: Vector, n_entries: int) -> Vector:
    return squares - sums * sums / n_entries + DAMPING


@inlined
def _best_fit(agreements: Vector, evidence: Vector) -> tuple[int, float, float]:
    """Return the candidate rule that would remove the most error, its value and its evidence."""
    merits = agreements * agreements / evidence
    tied = lane_bits(merits == highest(merits))
    lane = lowest_bit(u64(tied | (tied == 0)))
    return lane, agreements[lane] / evidence[lane], evidence[lane]


@inlined
def _fit_subject(state: Record, errors: Array) -> tuple[int, float, float]:
    """Return the best rule that always applies, as its subject, its value and its evidence."""
    agreements = sums = squares = zeros(vector(state.usual_view))
    for entry in range(errors.size):
        times = row_of(state.diary_moves, entry)
        agreements = agreements + errors[entry] * times
        sums, squares = sums + times, squares + times * times
    return _best_fit(agreements, _evidence(sums, squares, errors.size))


@inlined
def _fit_test(state: Record, errors: Array, subject: int) -> tuple[int, float, float]:
    """Return the best rule on this subject with one test, as that test, its value and evidence."""
    agreements = sums = squares = zeros(64)
    for entry in range(errors.size):
        times = amount(ALWAYS, subject, 0, state.diary_moves[entry])
        passed = bits_as_lanes(state.diary_facts[entry]) * times
        agreements = agreements + errors[entry] * passed
        sums, squares = sums + passed, squares + times * passed
    return _best_fit(agreements, _evidence(sums, squares, errors.size))


@inlined
def _unexplained(state: Record, errors: Array) -> float:
    """Fill `errors`, less their mean, and return their variance."""
    mean = variance = f32(0)
    for entry in range(errors.size):
        times = amounts(state, N_RULES, state.diary_facts[entry], state.diary_moves[entry])
        errors[entry] = state.diary_gains[entry] - verdict(state, times)
        mean += errors[entry]
    for entry in range(errors.size):
        errors[entry] -= mean / f32(errors.size)
        variance += errors[entry] * errors[entry]
    return variance / f32(errors.size)


@helper
def _induce(state: Record, has_conditions: bool) -> None:
    errors = scratch(DIARY, np.float32)[: min(int(state.n_moves), DIARY)]
    bar = state.doubt * _unexplained(state, errors)
    subject, value, evidence = _fit_subject(state, errors)
    needs, merit = i64(ALWAYS), value * value * evidence
    if not merit > bar:
        subject, merit = FLAT, bar
    if has_conditions:
        test, narrow_value, narrow_evidence = _fit_test(state, errors, subject)
        if narrow_value * narrow_value * narrow_evidence > merit + bar:  # it must earn its place
            needs, value, evidence = 1 << test, narrow_value, narrow_evidence
    if needs != ALWAYS or subject != FLAT:
        adopt(state, N_RULES, needs, subject, value, evidence)


@inlined
def reflect(state: Record, shared: Record, facts: int, terms: Array, n: int, gain: float) -> None:
    """Learn from the move that has just been counted in `n_moves`, by its first `n` terms."""
    entry, own = (int(state.n_moves) - 1) % DIARY, vector_at(terms, 0, vector(state.usual_view))
    state.diary_facts[entry], state.diary_gains[entry] = facts, gain
    store_row(state.diary_moves, entry, where(lane_numbers(own) < n, own, 0))
    times = amounts(state, N_RULES, facts, terms)
    revise(state, times, gain - verdict(state, times), shared.span)
    if int(state.n_moves) % REVIEW == 0:
        _induce(state, shared.conditions > 0)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, rows = cohort.turns, scratch(ROOM_FOR_ROWS, np.float32)
    store(rows, zeros(N_LANES) + 1)
    for place in places(cohort, part):
        move, around = move_at(cohort, place), turns.seen[place]
        state = cohort.memory[move.row]
        contrasts(state.usual_view, around, turns.n_features, rows[N_LANES:])
        scores = verdicts(state, N_RULES, around, turns.n_features, rows)
        move.direction = best_or_whim(scores, move.key, state.curiosity, state.n_moves)


@kernel
def _study(cohort: Cohort, part: int) -> None:
    turns, terms = cohort.turns, scratch(MAX_WIDTH, np.float32)
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        unusual, gain = digest(state, move)
        store(terms, unusual)
        reflect(state, cohort.shared[0], facts_of(move.observed), terms, turns.n_features, gain)


class Rules(BuiltIn):
    settings = LEARNER_SETTINGS["rules"]
    choose: ClassVar[Kernel] = _choose
    study: ClassVar[Kernel] = _study

    def own_state(self, n_features: int) -> dict[str, State]:
        diary = {
            "diary_facts": State(DIARY, dtype="int64"),
            "diary_moves": State((DIARY, n_features)),
            "diary_gains": State(DIARY),
        }
        return indivisible(rulebook(N_RULES) | diary | habit(n_features))

    def indices(self, n_features: int) -> dict[str, range]:
        return {"subjects": range(FLAT, n_features)}

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return f"Its rules, in energy:\n{in_words(memory, self.names)}"
