"""Induce readable if-then rules from an organism's last moves (level 4).

Those moves are its *diary*. Every few steps the organism searches for the rule that best explains
the errors that its present rules make on the diary. It tries the rules with no test, and then adds
one test to the best of them if that removes enough further error.
"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, helper, i64, inlined, kernel, lowest_bit, scratch, u64
from alife.jit.vectors import Vector
from alife.learners.builtin import habit, rulebook
from alife.learners.builtin.habit import MAX_LANES
from alife.learners.builtin.rulebook import ALWAYS, FLAT
from alife.learners.engine.built_in import BuiltIn, Kernel, epsilon_greedy
from alife.learners.engine.turns import MAX_WIDTH, Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_LANES, Array, Record

N_RULES = 6
DIARY = 16  # moves
REVIEW = 8  # moves between inductions
DAMPING = 2  # evidence that every rule is taken to have against it
ROWS_SIZE = MAX_LANES + N_LANES


@inlined
def _evidence(sums: Vector, squares: Vector, n_entries: int) -> Vector:
    """Return how much evidence an organism's recent moves give about each candidate if-then rule.

    That is the sum of squared deviations of the rule's input, plus the constant DAMPING. `sums` and
    `squares` are the sums of that input, and of its square, over the moves.
    """
    return squares - sums * sums / n_entries + DAMPING


@inlined
def _best_fit(agreements: Vector, evidence: Vector) -> tuple[int, float, float]:
    """Pick the candidate if-then rule that would most improve an organism's predicted rewards.

    Return its index, its fitted value, and the amount of evidence for that value.
    """
    merits = agreements * agreements / evidence
    tied = vec.lane_bits(merits == vec.highest(merits))
    lane = lowest_bit(u64(tied | (tied == 0)))
    return lane, agreements[lane] / evidence[lane], evidence[lane]


@inlined
def _fit_subject(state: Record, errors: Array) -> tuple[int, float, float]:
    """Find the one feature that best explains an organism's errors in predicting recent rewards.

    Return the feature, the fitted value of one unit of it, and the amount of evidence for that
    value.
    """
    agreements = sums = squares = vec.zeros(vec.vector(state.usual_view))
    for entry in range(errors.size):
        times = vec.row_of(state.diary_moves, entry)
        agreements = agreements + errors[entry] * times
        sums, squares = sums + times, squares + times * times
    return _best_fit(agreements, _evidence(sums, squares, errors.size))


@inlined
def _fit_test(state: Record, errors: Array, subject: int) -> tuple[int, float, float]:
    """Find the condition under which a new rule best explains an organism's errors of prediction.

    `subject` is the feature that the rule's value is multiplied by, if any. Return the number of
    the condition, the fitted value, and the amount of evidence for that value.
    """
    agreements = sums = squares = vec.zeros(64)
    for entry in range(errors.size):
        times = rulebook.amount(ALWAYS, subject, 0, state.diary_moves[entry])
        passed = vec.bits_as_lanes(state.diary_facts[entry]) * times
        agreements = agreements + errors[entry] * passed
        sums, squares = sums + passed, squares + times * passed
    return _best_fit(agreements, _evidence(sums, squares, errors.size))


@inlined
def _unexplained(state: Record, errors: Array) -> float:
    """Fill `errors` with how far an organism's rules mispredict the reward of each recent move.

    The errors are centred on 0, and their variance is returned.
    """
    mean = variance = f32(0)
    for entry in range(errors.size):
        times = rulebook.amounts(state, N_RULES, state.diary_facts[entry], state.diary_moves[entry])
        errors[entry] = state.diary_gains[entry] - rulebook.verdict(state, times)
        mean += errors[entry]
    for entry in range(errors.size):
        errors[entry] -= mean / f32(errors.size)
        variance += errors[entry] * errors[entry]
    return variance / f32(errors.size)


@helper
def _induce(state: Record, has_conditions: bool) -> None:
    """Give an organism the if-then rule that best explains its recent errors of prediction.

    Nothing changes if even that rule would remove too little of the error.
    """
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
        rulebook.adopt(state, N_RULES, needs, subject, value, evidence)


@inlined
def learn_from_move(
    state: Record, shared: Record, facts: int, terms: Array, n: int, gain: float
) -> None:
    """Correct the values of an organism's if-then rules by one move, and at times seek a new rule.

    The move is added to its diary of recent moves, which keeps the first `n` inputs in `terms`. The
    organism's `n_moves` must already count the move. A new rule is sought every REVIEW moves.
    """
    entry = (int(state.n_moves) - 1) % DIARY
    own = vec.vector_at(terms, 0, vec.vector(state.usual_view))
    state.diary_facts[entry], state.diary_gains[entry] = facts, gain
    vec.store_row(state.diary_moves, entry, vec.where(vec.lane_numbers(own) < n, own, 0))
    times = rulebook.amounts(state, N_RULES, facts, terms)
    rulebook.revise(state, times, gain - rulebook.verdict(state, times), shared.span)
    if int(state.n_moves) % REVIEW == 0:
        _induce(state, shared.conditions > 0)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, rows = cohort.turns, scratch(ROWS_SIZE, np.float32)
    vec.store(rows, vec.zeros(N_LANES) + 1)
    for place in places(cohort, part):
        move, around = move_at(cohort, place), turns.seen[place]
        state = cohort.memory[move.row]
        habit.contrasts(state.usual_view, around, turns.n_features, rows[N_LANES:])
        scores = rulebook.verdicts(state, N_RULES, around, turns.n_features, rows)
        move.direction = epsilon_greedy(scores, move.key, state.curiosity, state.n_moves)


@kernel
def _study(cohort: Cohort, part: int) -> None:
    turns, terms = cohort.turns, scratch(MAX_WIDTH, np.float32)
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        unusual, gain = habit.compare(state, move)
        vec.store(terms, unusual)
        facts = rulebook.facts_of(move.observed)
        learn_from_move(state, cohort.shared[0], facts, terms, turns.n_features, gain)


class Rules(BuiltIn):
    """The learner `rules` induces if-then rules from a diary of its last moves.

    A rule says, for example, that if a predator is near then each unit of food is worth so much.
    The organism keeps up to six rules, and scores a direction by adding up those that apply. Every
    eight moves it looks through its last 16 for the rule that best explains its errors, and adopts
    that in place of its weakest if the evidence is strong enough.
    """

    settings = LEARNER_SETTINGS["rules"]
    choose: ClassVar[Kernel] = _choose
    study: ClassVar[Kernel] = _study

    def own_state(self, n_features: int) -> dict[str, State]:
        diary = {
            "diary_facts": State(DIARY, dtype="int64"),
            "diary_moves": State((DIARY, n_features)),
            "diary_gains": State(DIARY),
        }
        return habit.indivisible(rulebook.declare(N_RULES) | diary | habit.declare(n_features))

    def indices(self, n_features: int) -> dict[str, range]:
        return {"subjects": range(FLAT, n_features)}

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return f"Its rules, in energy:\n{rulebook.in_words(memory, self.names)}"
