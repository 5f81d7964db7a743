"""Each learner's kernels against its plain twin. Every step starts from the kernels' own state."""

from types import SimpleNamespace

import numpy as np
import pytest
from classroom import Classroom
from twins import learners

import alife
from alife.scenario.schema.code_names import LADDER
from alife.senses.listed import SIGNS

N_ORGANISMS = 8
# Those that a kernel reads.
SWITCHES = {
    "genetic": "crossover",
    "analogy": "kernel",
    "rules": "conditions",
    "gradient": "hidden_layer",
    "process": "hidden_state",
    "regulation": "rulebook",
}


def plain(record):
    """A record's fields as 64-bit values."""
    fields = {name: np.array(record[name]) for name in record.dtype.names}
    return SimpleNamespace(
        **{
            name: each.astype(float if each.dtype.kind == "f" else int)[()]
            for name, each in fields.items()
        }
    )


def views(rng, units):
    seen = rng.poisson(units * 0.6, (N_ORGANISMS, 6, len(units))).astype(np.float32)
    seen[..., alife.FEATURES.index("equatorward")] = [0, 1, 1, 0, -1, -1]
    return seen


@pytest.mark.parametrize("name", [*LADDER, "random", "drift", "greedy"])
def test_the_kernels_agree_with_the_twin(name):
    check(name)


@pytest.mark.parametrize(("name", "part"), SWITCHES.items())
def test_without_its_special_part(name, part):
    check(name, **{part: 0})


@pytest.mark.slow
@pytest.mark.parametrize("name", LADDER)
def test_as_it_is_in_the_trials(name):
    settings = alife.load_scenario("trials").organisms.settings[name]
    check(name, SIGNS, **settings | {"famine": 0} if name == "ecology" else settings)


def check(name, signs=(), **settings):
    room = Classroom(name, N_ORGANISMS, [1, 1, 1, 2, 2, 3, 4, 5], signs=signs, **settings)
    twin, units = getattr(learners, name.title())(), learners.UNITS[: len(room.group.features)]
    room.selves["neighbour"] = np.roll(np.arange(N_ORGANISMS), 1)
    payoff = room.rng.normal(0, 1, len(units)) / units
    is_long = room.group.learner.shared and (signs or not settings)  # so that hindsight begins
    for _ in range(270 if is_long else 60):
        selves, shared = [plain(row) for row in room.memory], plain(room.shared)
        seen = views(room.rng, units)
        lessons = room.act(seen)
        choices = [
            twin.choose(me, shared, *each)
            for me, *each in zip(selves, seen, room.selves, strict=True)
        ]
        assert (
            choices == np.where(lessons["distance"], lessons["direction"], learners.REST).tolist()
        )

        observed = seen[lessons["row"], lessons["direction"]]
        paid = room.pay(
            observed @ payoff + observed[:, 0] * observed[:, 1] + room.rng.normal(0, 1, N_ORGANISMS)
        )
        for me, lesson, view in zip(selves, lessons, observed, strict=True):
            twin.study(me, shared, SimpleNamespace(**vars(plain(lesson)) | {"observed": view}))
        if paid is not None:
            assert paid.tolist() == [
                twin.shop(me, selves[row - 1], 20) for row, me in enumerate(selves)
            ]
        for expected, actual in (*zip(selves, room.memory, strict=True), (shared, room.shared)):
            for field, values in vars(expected).items():
                np.testing.assert_allclose(
                    actual[field], values, rtol=1e-3, atol=1e-3, err_msg=field
                )
