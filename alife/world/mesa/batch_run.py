"""Give each run of `mesa.batch_run` a seed of its own, or refuse the batch.

This has to look at the stack. With `iterations`, Mesa calls the model with the same arguments every
time (from 3.4 on, it adds `seed=None`), and asks for its data only after the last step. A World
with no seed must have its scenario's, so every iteration would be the same run, and nothing that
Mesa passes could show it. `_runner_variables` is the only function that reads frames.
"""

import inspect
from collections.abc import Mapping
from typing import Any

import mesa
import numpy as np

from alife.errors import InputError
from alife.scenario.keys.scenario import Scenario
from alife.world.mesa.randomness import seed_from

_SEED_NAMES = ("rng", "seed")

# Mesa's list of the runs of the latest batch, and for each seed the runs that have used it.
_latest: tuple[object, dict[int, list[int]]] = None, {}


def seed_and_role(world: mesa.Model, rng: Any, seed: Any, scenario: Scenario) -> tuple[int, bool]:
    """Return a new World's seed, and whether `mesa.batch_run` is making it as a run's model.

    `rng` and `seed` are the arguments that the World was given. A World that is only a part of a
    run's model also gets a seed of its own, but collects no data.
    """
    given = seed_from(rng, seed)
    number = scenario.seed if given is None else given
    batch = _runner_variables()
    # Once Mesa holds its `model`, any new world is one that the model makes in a step.
    if "run" not in batch or "model" in batch:
        return number, False
    (_, iteration, arguments), make = batch["run"], batch["model_cls"]
    is_model = not isinstance(make, type) or isinstance(world, make)
    if (parameter := _seed_parameter(make)) in batch.get("parameters", ()):
        raise InputError(
            f'mesa.batch_run overwrites the parameter "{parameter}", so its values would be lost. '
            "List the seeds as batch_run(..., rng=[1, 2, 3])."
        )
    if is_model and 0 < scenario.start.step >= batch["max_steps"]:
        raise InputError(
            f"this branch starts at step {scenario.start.step:,}, and mesa.batch_run stops at step "
            f"max_steps={batch['max_steps']}. Raise max_steps to the step at which it should end."
        )
    handed = [arguments[name] for name in _SEED_NAMES if arguments.get(name) is not None]
    is_unseeded = given is None and not handed
    if is_unseeded:
        number += iteration  # the scenario's replicate of that number
    if "runs_list" in batch:
        is_repeat = _has_been_run(batch, number)
    else:  # a worker process cannot see the other runs, so it trusts only a seed that Mesa chose
        is_same_each_time = iteration and arguments.get(parameter) is None
        is_used = any(
            each is rng or each is seed or np.array_equal(each, number) for each in handed
        )
        is_ignored = handed and not is_used and (is_model or given is None)
        is_repeat = not is_unseeded and bool(is_same_each_time or is_ignored)
    if is_repeat:
        raise InputError(
            f"mesa.batch_run would count one run as several, since this world's seed, {number}, is "
            "not its run's own. Let your model take `rng=None` and pass it on unchanged to "
            "alife.World. Then list different seeds or ask for iterations, but not both."
        )
    return number, is_model


def pad_rows(collector: mesa.DataCollector, n_rows: int) -> None:
    """Put an empty row in a Mesa DataCollector for each step before a branched world began.

    Mesa 3.3's batch runner takes a row's position for its step.
    """
    if not hasattr(collector, "_collection_steps"):  # in which later versions record each step
        for values in collector.model_vars.values():
            values[:0] = [None] * n_rows


def _has_been_run(batch: Mapping[str, Any], seed: int) -> bool:
    """Return whether an earlier run of `mesa.batch_run` had this seed and the same settings.

    The seed is also recorded, for later runs to be checked against.
    """
    global _latest
    runs, (number, _, arguments) = batch["runs_list"], batch["run"]
    if _latest[0] is not runs:
        _latest = runs, {}
    earlier = _latest[1].setdefault(seed, [])
    is_repeat = any(each != number and _are_alike(runs[each][2], arguments) for each in earlier)
    earlier.append(number)
    return is_repeat


def _are_alike(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Return whether two runs of `mesa.batch_run` have the same arguments, apart from the seed."""
    return all(
        one[name] is other[name] or np.array_equal(_unseeded(one[name]), _unseeded(other[name]))
        for name in one.keys() - _SEED_NAMES
    )


def _unseeded(value: Any) -> Any:
    return value.model_copy(update={"seed": 0}) if isinstance(value, Scenario) else value


def _seed_parameter(make: Any) -> str | None:
    """Return the name of the argument in which `mesa.batch_run` passes a seed to a model.

    It is "seed" or "rng". Before Mesa 3.4 there is no such argument, and the result is None.
    """
    if "rng" not in inspect.signature(mesa.batch_run).parameters:
        return None
    return "seed" if "seed" in inspect.signature(make).parameters else "rng"


def _runner_variables() -> dict[str, Any]:
    """Return the local variables of Mesa's batch runner, or {} if it is not on the call stack."""
    variables: dict[str, Any] = {}
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__") == "mesa.batchrunner":
            variables = dict(frame.f_locals) | variables
    return variables
