"""Let evolution assemble a learner, in which each gene sets the strength of one part.

The learner predicts a move's reward as a weighted sum of terms, and corrects the weights by the
error. A gene near its lower limit all but removes its part, and one near the upper limit makes that
part dominate.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, kernel, scratch, u64
from alife.jit.draws import uniform
from alife.jit.vectors import Vector
from alife.learners.builtin import habit
from alife.learners.builtin.habit import HABIT_SPAN, SCALE
from alife.learners.engine.built_in import FIRST_DRAW, BuiltIn, across, epsilon_greedy, format_table
from alife.learners.engine.turns import MAX_WIDTH, Cohort, all_places, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_LANES, NOBODY, Array, Record

STANDS_OUT = 0.5  # a feature passes its test if it is this many units above its surroundings
MARKED = 2  # a part shows in `explain` once its gene is this many times its start

# By what they decide: what each gene does when it is high.
PARTS: dict[str, dict[str, str]] = {
    "represents": {
        "products": "lets its surroundings change what a feature is worth",
        "tests": "asks whether a feature stands out, as a rule does",
    },
    "scores an error": {
        "tolerance": "overlooks small errors",
        "scepticism": "discounts large errors",
        "foresight": "counts what a move leads to",
    },
    "updates": {
        "rate": "takes long steps",
        "settling": "grows sure of a weight as evidence mounts, as Bayes does",
        "drift": "lets its doubt return",
    },
    "explores": {
        "curiosity": "follows whims",
        "daring": "acts on a sample of what it might believe",
    },
    "shares": {
        "trust": "leans toward what its whole label believes",
        "imitation": "copies a neighbour that does better",
    },
}


# The rows of a table of terms or of weights, each with a lane for each feature. A row of products
# for each feature of the surroundings follows these two, and last come the surroundings alone.
PLAIN, TESTS, PRODUCTS = range(3)
N_OTHER_ROWS = 3
TERMS_SIZE = (MAX_WIDTH + N_OTHER_ROWS) * MAX_WIDTH


@inlined
def _surroundings(state: Record, mean: Vector) -> Vector:
    """Return how the mean features around a `master` organism differ from their running means.

    The differences are scaled so that all features have a similar size.
    """
    return (mean - vec.vector(state.usual_view)) * habit.scales(mean) * f32(state.n_moves > 0)


@inlined
def _worths(state: Record, surroundings: Vector, n: int, key: int) -> Vector:
    """Return what a `master` organism takes each feature to be worth in its present surroundings.

    Each value has noise added, which grows with the organism's uncertainty about it.
    """
    worths, guesses = vec.row_of(state.weights, PLAIN), scratch(MAX_WIDTH, np.float32)
    vec.store(guesses, vec.zeros(MAX_WIDTH))
    for feature in range(n):
        worths = worths + surroundings[feature] * vec.row_of(state.weights, PRODUCTS + feature)
        guesses[u64(feature)] = math.sqrt(12) * (uniform(key, FIRST_DRAW + feature) - 0.5)
    deviations = vec.roots(vec.row_of(state.doubt, PLAIN))
    return worths + state.daring * vec.vector_at(guesses, 0, worths) * deviations


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, n = cohort.turns, cohort.turns.n_features
    for place in places(cohort, part):
        move, around, scores = move_at(cohort, place), turns.seen[place], vec.zeros(N_LANES)
        state = cohort.memory[move.row]
        mean = habit.mean_view(around, n, vec.vector(state.usual_view))
        worths = _worths(state, _surroundings(state, mean), n, move.key)
        for feature in range(n):
            unusual = (across(around, feature) - mean[feature]) * SCALE[u64(feature)]
            of_test = state.weights[TESTS, u64(feature)] * (unusual > STANDS_OUT)
            scores = scores + worths[feature] * unusual + of_test
        move.direction = epsilon_greedy(scores, move.key, state.curiosity, 0)


@inlined
def _describe(state: Record, observed: Array, mean: Vector, n: int, terms: Array) -> None:
    """Fill `terms[row, feature]` with the inputs from which `master` predicts a move's reward.

    The first row holds the move's features less their means over the six directions. The second has
    a 1 for each of those that exceeds the threshold STANDS_OUT. Then come the first row's products
    with each of the means, and last the means alone.
    """
    unusual = (vec.vector_at(observed, 0, mean) - mean) * habit.scales(mean)
    surroundings = _surroundings(state, mean)
    vec.store_row(terms, PLAIN, unusual)
    vec.store_row(terms, TESTS, vec.where(unusual > STANDS_OUT, 1, vec.zeros(mean)))
    for feature in range(n):
        vec.store_row(terms, PRODUCTS + feature, surroundings[feature] * unusual)
    vec.store_row(terms, PRODUCTS + n, surroundings)


@inlined
def _error(state: Record, terms: Array, n_rows: int) -> float:
    """Return the temporal-difference error in `master`'s prediction for an organism's last move.

    `terms` holds the inputs that describe its next move. The error is shrunk by the gene
    `tolerance`, and clipped at 1 over the gene `scepticism`.
    """
    errors = vec.zeros(vec.vector(state.usual_view))
    for row in range(n_rows):
        ahead = state.foresight * vec.vector_at(terms, row * state.usual_view.size, errors)
        change = ahead - vec.row_of(state.last_terms, row)
        errors = errors + vec.row_of(state.weights, row) * change
    error = state.last_gain + vec.total(errors)
    excess = error - min(max(error, -state.tolerance), state.tolerance)
    return min(max(excess, f32(-1) / state.scepticism), f32(1) / state.scepticism)


@inlined
def _kalman_gain(state: Record, row: int, n_rows: int) -> Vector:
    """Return how far each weight in one row of `master`'s model moves for each unit of error.

    This is the Kalman gain, before it is damped to keep the whole step from overshooting.
    """
    strength = (
        state.tests if row == TESTS else state.products if PLAIN < row < n_rows - 1 else f32(1)
    )
    return state.rate * strength * vec.row_of(state.doubt, row) * vec.row_of(state.last_terms, row)


@inlined
def _correct(state: Record, error: float, n_rows: int) -> None:
    """Correct the weights of a `master` organism's model of reward, by a Kalman filter's step.

    Each weight has a variance of its own. With fixed variances this is the delta rule.
    """
    leverage = vec.zeros(vec.vector(state.usual_view))
    for row in range(n_rows):
        leverage = leverage + _kalman_gain(state, row, n_rows) * vec.row_of(state.last_terms, row)
    damping = f32(1) / (f32(1) + vec.total(leverage))
    for row in range(n_rows):
        lever = _kalman_gain(state, row, n_rows) * damping
        vec.store_row(state.weights, row, vec.row_of(state.weights, row) + error * lever)
        kept = 1 - state.settling * lever * vec.row_of(state.last_terms, row)
        doubt = vec.row_of(state.doubt, row) * kept
        vec.store_row(state.doubt, row, doubt + state.drift * (1 - doubt))


@inlined
def _lean(state: Record, toward: Array, share: float, n_rows: int) -> None:
    """Move the weights of a `master` organism's model a fraction of the way toward another set."""
    for row in range(n_rows):
        own = vec.row_of(state.weights, row)
        other = vec.vector_at(toward, row * state.usual_view.size, own)
        vec.store_row(state.weights, row, own + share * (other - own))


@inlined
def _share(cohort: Cohort, n_rows: int) -> None:
    """Let each `master` organism imitate a better neighbour, and then the mean of its label.

    To imitate is to move the weights of its model toward the other's. A neighbour is better if its
    recent mean reward is higher. The oldest organism imitates first.
    """
    moves, mean = cohort.turns.moves, scratch(TERMS_SIZE, np.float32)
    mean[:], share = 0, f32(1 / len(all_places(cohort)))
    for place in all_places(cohort):
        state, neighbour = cohort.memory[moves[place].row], moves[place].neighbour
        other = cohort.memory[moves[place if neighbour == NOBODY else neighbour].row]
        if other.usual_reward > state.usual_reward:
            _lean(state, other.weights, state.imitation, n_rows)
        for row in range(n_rows):
            own = vec.row_of(state.weights, row)
            so_far = vec.vector_at(mean, row * state.usual_view.size, own)
            vec.store_row(mean, row, so_far + share * own)
    for place in all_places(cohort):
        state = cohort.memory[moves[place].row]
        _lean(state, mean, state.trust, n_rows)


@kernel
def _study(cohort: Cohort) -> None:
    turns, terms = cohort.turns, scratch(TERMS_SIZE, np.float32)
    n, n_rows = turns.n_features, turns.n_features + N_OTHER_ROWS
    for place in all_places(cohort):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        usual = vec.vector(state.usual_view)
        mean = habit.mean_view(turns.seen[place], n, usual)
        _describe(state, move.observed, mean, n, terms)
        _correct(state, _error(state, terms, n_rows), n_rows)
        for row in range(n_rows):
            latest = vec.vector_at(terms, row * state.usual_view.size, usual)
            vec.store_row(state.last_terms, row, latest)
        state.last_gain = move.reward - state.usual_reward
        state.n_moves = min(state.n_moves + 1, HABIT_SPAN)
        state.usual_reward += state.last_gain / state.n_moves
        vec.store(state.usual_view, usual + (mean - usual) / state.n_moves)
    _share(cohort, n_rows)


class Master(BuiltIn):
    """The learner `master` lets evolution tune how it learns, with a gene for each part of that.

    It predicts a move's reward as a weighted sum, and corrects the weights by its errors. Its
    twelve genes say how it represents the world, scores an error, updates its weights, explores and
    shares. A gene near its lower limit all but removes its part. Mutation scales the genes and
    merging crosses them, so it can become a mixture that no other learner is. It is not on the
    ladder, so name it in `organisms.learners`.
    """

    settings = LEARNER_SETTINGS["master"]
    choose, study, can_be_primed = _choose, _study, False

    def own_state(self, n_features: int) -> dict[str, State]:
        terms = (n_features + N_OTHER_ROWS, n_features)
        return {
            "weights": State(terms, average=True),
            "doubt": State(terms, start=1, average=True),
            "last_terms": State(terms, inherit=False),
            "last_gain": State(inherit=False),
            "usual_view": State(n_features),
            "usual_reward": State(),
            "n_moves": State(),
        }

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        lines = [self._in_words(job, memory) for job in PARTS]
        n = len(memory["usual_view"])
        worth = format_table(self.names, [("worth", memory["weights"][PLAIN] * SCALE[:n])])
        return "\n".join([*lines, "Energy it expects from one unit more, as a rule:", worth])

    def _in_words(self, job: str, genes: Mapping[str, Array]) -> str:
        """Describe how strongly a `master` organism's genes turn on the parts that do one job.

        `job` is a heading in the table PARTS, such as "explores".
        """
        lines = [f"How it {job}:"]
        for name, doing in PARTS[job].items():
            ratio = genes[name] / self.settings[name].start
            how = "strongly" if ratio >= MARKED else "somewhat" if ratio > 1 / MARKED else "hardly"
            lines.append(f"  {how:<9}{doing} ({name} {genes[name]:.2g})")
        return "\n".join(lines)
