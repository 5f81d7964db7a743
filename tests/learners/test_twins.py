"""Each learner's kernels against its plain twin. Every step starts from the kernels' own state."""

from types import SimpleNamespace

import numpy as np
import pytest
from classroom import Classroom
from twins import learners
from twins.habits import UNITS

import alife
from alife.scenario.keys.code import BASELINES, LADDER
from alife.scenario.keys.organisms import MAX_SENSES
from alife.terms import SIGNS

LINEAGES = [1, 1, 1, 2, 2, 3, 4, 5]
N_ORGANISMS = len(LINEAGES)
LOOK_AHEAD = ("process", "regulation", "ecology")  # once they have had 1,500 lessons
# Those that a kernel reads.
SWITCHES = [
    ("genetic", "crossover"),
    ("genetic", "elite"),
    ("analogy", "kernel"),
    ("rules", "conditions"),
    ("gradient", "hidden_layer"),
    ("process", "hidden_state"),
    ("market", "trade"),
    ("regulation", "rulebook"),
]


def plain(fields):
    """Return an object with a 64-bit copy of each of these values."""
    arrays = {name: np.array(each) for name, each in fields.items()}
    return SimpleNamespace(
        **{
            name: each.astype(float if each.dtype.kind == "f" else int)[()]
            for name, each in arrays.items()
        }
    )


def plain_moves(moves, n_features):
    fields = ({name: move[name] for name in moves.dtype.names} for move in moves)
    return [plain(each | {"observed": each["observed"][:n_features]}) for each in fields]


def state_of(room):
    """Return each organism's memory, and by lineage what it shares, with the fixed settings."""
    memory, constants = room.memory, room.group.learner.constants
    selves = [plain({name: memory[name][n] for name in memory}) for n in range(room.n)]
    blank = {name: each[0] for name, each in room.group.blanks()[1].items()}
    if room.group.shared_by(0)[1]:
        return selves, dict.fromkeys(LINEAGES, plain(room.shared | constants))
    return selves, {each: plain(blank | room.shared_by(each) | constants) for each in LINEAGES}


def views(rng, units):
    seen = rng.poisson(units * 0.6, (N_ORGANISMS, 6, len(units))).astype(np.float32)
    seen[..., alife.FEATURES.index("equatorward")] = [0, 1, 1, 0, -1, -1]
    return seen


@pytest.mark.parametrize("name", [*LADDER, *BASELINES, "master"])
def test_the_kernels_agree_with_the_twin(name):
    check(name, is_long=name in LOOK_AHEAD)


@pytest.mark.parametrize(("name", "part"), SWITCHES)
def test_with_a_part_switched_the_other_way(name, part):
    check(name, **{part: 1 - alife.settings.defaults(name)[part]})


def test_with_other_settings():
    check("oracle", beyond=0.25, leave=14)
    check("ecology", famine=0.9)
    check("master", **dict.fromkeys(alife.settings.defaults("master"), 0.3))


@pytest.mark.slow
@pytest.mark.parametrize("name", LADDER)
def test_as_it_is_in_the_trials(name):
    check(name, SIGNS, name in LOOK_AHEAD, **alife.load_scenario("trials").organisms.settings[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", [*LADDER, "master"])
def test_with_the_most_senses(name):
    check(name, (*SIGNS, *map(str, range(MAX_SENSES))), name in LOOK_AHEAD)


def check(name, signs=(), is_long=False, **settings):
    room = Classroom(name, N_ORGANISMS, LINEAGES, signs=signs, **settings)
    twin, units = getattr(learners, name.title())(), UNITS[: len(room.group.features)]
    room.moves["neighbour"] = [7, 0, 1, 2, -1, 6, 5, 6]
    payoff = room.rng.normal(0, 1, len(units)) / units
    for _ in range(270 if is_long else 60):
        (selves, shared), seen = state_of(room), views(room.rng, units)
        moves = room.act(seen)
        assert np.where(moves["distance"], moves["direction"], learners.REST).tolist() == [
            twin.choose(me, shared[move.lineage], around.astype(float), move)
            for me, around, move in zip(selves, seen, plain_moves(moves, 0), strict=True)
        ]

        observed = seen[range(N_ORGANISMS), moves["direction"]]
        noise = room.rng.normal(0, 1, N_ORGANISMS)
        paid = room.pay(observed @ payoff + observed[:, 0] * observed[:, 1] + noise)
        lessons = plain_moves(room.lessons, room.turns.n_features)
        for lesson, around in zip(lessons, seen, strict=True):
            lesson.seen = around.astype(float)
        twin.study_all(selves, [shared[each.lineage] for each in lessons], lessons)
        assert paid.tolist() == [each.payment for each in lessons]

        found_selves, found_shared = state_of(room)
        pairs = zip(
            [*selves, *shared.values()], [*found_selves, *found_shared.values()], strict=True
        )
        for expected, found in pairs:
            for field in vars(expected).keys() - room.group.learner.bookmarks:
                np.testing.assert_allclose(
                    getattr(found, field), getattr(expected, field), 1e-3, 1e-3, err_msg=field
                )
