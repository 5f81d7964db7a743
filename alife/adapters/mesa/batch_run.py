"""The seed of a world that `mesa.batch_run` is making, and whether it must collect data.

Mesa calls the model with the same arguments in every iteration, and asks for its data only after
the last step. So nothing but the stack tells a world its iteration, or that it is in a batch.
"""

import inspect
from collections.abc import Mapping
from typing import Any

import mesa
import numpy as np

from alife.errors import InputError
from alife.scenario.schema.scenario import Scenario

_SEED_NAMES = ("rng", "seed")

# Mesa's list of the latest batch's runs, and by seed the numbers of the runs that have had it.
_latest: tuple[object, dict[int, list[int]]] = None, {}


def seed_and_role(world: mesa.Model, given: int | None, scenario: Scenario) -> tuple[int, bool]:
    """Return the new world's seed, and whether it is a batch's model and not just a part of one."""
    seed = scenario.seed if given is None else given
    batch = _batch_among_callers()
    # Once Mesa holds its `model`, any new world is one that the model makes in a step.
    if not batch or "model" in batch:
        return seed, False
    (_, iteration, arguments), make = batch["run"], batch["model_cls"]
    is_model = not isinstance(make, type) or isinstance(world, make)
    if (dealt_as := _seed_parameter(make)) in batch.get("parameters", ()):
        raise InputError(
            f'mesa.batch_run overwrites the parameter "{dealt_as}", so its values would be lost. '
            "List the seeds as batch_run(..., rng=[1, 2, 3])."
        )
    if is_model and 0 < scenario.start.step >= batch["max_steps"]:
        raise InputError(
            f"this branch starts at step {scenario.start.step:,}, and mesa.batch_run stops at step "
            f"max_steps={batch['max_steps']}. Raise max_steps to the step at which it should end."
        )
    is_unseeded = given is None and all(arguments.get(name) is None for name in _SEED_NAMES)
    if is_unseeded:
        seed += iteration  # the scenario's replicate of that number
    if "runs_list" in batch:
        is_repeat = _has_been_run(batch, seed)
    else:  # a worker process, which cannot see the other runs
        is_repeat = not is_unseeded and _may_be_shared(batch, seed, given)
    if is_repeat:
        raise InputError(
            f"mesa.batch_run would count one run as several, since this world's seed, {seed}, is "
            "not its run's own. Let your model take `rng=None` and pass it on unchanged to "
            "alife.World. Then list different seeds or ask for iterations, but not both."
        )
    return seed, is_model


def _has_been_run(batch: Mapping[str, Any], seed: int) -> bool:
    """Note this run's seed, and return whether a run with the same settings has had it."""
    global _latest
    runs, (number, _, arguments) = batch["runs_list"], batch["run"]
    if _latest[0] is not runs:
        _latest = runs, {}
    earlier = _latest[1].setdefault(seed, [])
    is_repeat = any(each != number and _are_alike(runs[each][2], arguments) for each in earlier)
    earlier.append(number)
    return is_repeat


def _are_alike(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Return whether two runs' arguments differ in nothing but a seed."""
    return all(
        one[name] is other[name] or np.array_equal(_unseeded(one[name]), _unseeded(other[name]))
        for name in one.keys() - _SEED_NAMES
    )


def _unseeded(value: Any) -> Any:
    return value.model_copy(update={"seed": 0}) if isinstance(value, Scenario) else value


def _may_be_shared(batch: Mapping[str, Any], seed: int, given: int | None) -> bool:
    """Return whether the seed is anything but one that the batch has handed to this run alone."""
    _, iteration, arguments = batch["run"]
    if iteration and arguments.get(_seed_parameter(batch["model_cls"])) is None:
        return True
    return given is None and seed not in map(arguments.get, _SEED_NAMES)


def _seed_parameter(make: Any) -> str | None:
    """Return the name under which Mesa, from 3.4 on, hands each iteration a seed or None."""
    if "rng" not in inspect.signature(mesa.batch_run).parameters:
        return None
    return "seed" if "seed" in inspect.signature(make).parameters else "rng"


def _batch_among_callers() -> dict[str, Any] | None:
    """Return the variables of Mesa's batch runner, if that is among the callers."""
    variables: dict[str, Any] = {}
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__") == "mesa.batchrunner":
            variables = dict(frame.f_locals) | variables
    return variables if "run" in variables else None
