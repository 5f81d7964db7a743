"""Level 4. Induction of readable if-then rules.

Every few steps the organism looks over its diary for the rule that best explains what its rules so
far do not. It tries the simplest ones, then narrows the best by one more test if that pays.
"""

from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, helper, i64, inlined, kernel, scratch
from alife.learners.builtin.habit import MAX_FEATURES, contrast, digest, habit, indivisible, width
from alife.learners.builtin.rulebook import (
    ALWAYS,
    FLAT,
    N_GRADES,
    adopt,
    amount,
    facts_of,
    in_words,
    revise,
    rulebook,
    verdict,
)
from alife.learners.engine.compiled_learner import CompiledLearner, best_or_whim
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record

N_RULES = 6
DIARY = 16  # moves
REVIEW = 8  # moves between inductions
DAMPING = 2  # evidence that every rule is taken to have against it


@helper
def _fit(state: Record, errors: Array, needs: int, subject: int) -> tuple[float, float]:
    """The value that best explains the diary's errors by this rule, and its evidence."""
    agreement = total = squares = f32(0)
    for entry in range(errors.size):
        times = amount(needs, subject, state.diary_facts[entry], state.diary_moves[entry])
        agreement += times * errors[entry]
        total += times
        squares += times * times
    evidence = squares - total * total / errors.size + DAMPING
    return agreement / evidence, evidence


@inlined
def _merit(state: Record, errors: Array, needs: int, subject: int) -> float:
    value, evidence = _fit(state, errors, needs, subject)
    return value**2 * evidence


@inlined
def _unexplained(state: Record, errors: Array) -> float:
    """Fill `errors`, less their mean, and return their variance."""
    mean = variance = 0.0
    for entry in range(errors.size):
        expected = verdict(state, state.diary_facts[entry], state.diary_moves[entry])
        errors[entry] = state.diary_gains[entry] - expected
        mean += errors[entry] / errors.size
    for entry in range(errors.size):
        errors[entry] -= mean
        variance += errors[entry] ** 2 / errors.size
    return variance


@helper
def _induce(state: Record, shared: Record) -> None:
    n_entries = min(int(state.n_moves), DIARY)
    errors = scratch(DIARY, np.float32)[:n_entries]
    bar = state.doubt * _unexplained(state, errors)
    needs, subject, merit = i64(ALWAYS), i64(FLAT), bar
    for feature in range(width(state)):
        found = _merit(state, errors, ALWAYS, feature)
        if found > merit:
            subject, merit = feature, found
    merit += bar  # a test must earn its place over again
    for test in range(N_GRADES * width(state) if shared.conditions else 0):
        found = _merit(state, errors, 1 << test, subject)
        if found > merit:
            needs, merit = 1 << test, found
    if needs != ALWAYS or subject != FLAT:
        value, evidence = _fit(state, errors, needs, subject)
        adopt(state, needs, subject, value, evidence)


@helper
def reflect(state: Record, shared: Record, facts: int, move: Array, gain: float) -> None:
    """Learn from the move that has just been counted in `n_moves`."""
    entry = (int(state.n_moves) - 1) % DIARY
    state.diary_facts[entry], state.diary_gains[entry] = facts, gain
    for feature in range(width(state)):
        state.diary_moves[entry, feature] = move[feature]
    revise(state, facts, move, gain - verdict(state, facts, move), shared.span)
    if state.n_moves % REVIEW == 0:
        _induce(state, shared)


@kernel
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        state = memory[row]
        for direction in range(N_DIRECTIONS):
            contrast(state, seen[row, direction], move)
            scores[direction] = verdict(state, facts_of(seen[row, direction], width(state)), move)
        directions[row] = best_or_whim(scores, selves[row].key, state.curiosity, state.n_moves)


@kernel
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    for lesson in lessons:
        state = memory[lesson.row]
        facts = facts_of(lesson.observed, width(state))
        reflect(state, shared, facts, move, digest(state, lesson, move))


class Rules(CompiledLearner):
    settings = LEARNER_SETTINGS["rules"]
    choose, study = _choose, _study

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
