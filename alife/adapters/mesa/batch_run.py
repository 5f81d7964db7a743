"""The seed of a world that `mesa.batch_run` is making, and whether it must collect data.

Mesa calls the model with the same arguments in every iteration, and asks for its data only after
the last step. So nothing but the stack tells a world its iteration, or that it is in a batch.
"""

import inspect
import warnings
from typing import Any

import mesa


def seed_and_role(world: mesa.Model, given: int | None, scenario_seed: int) -> tuple[int, bool]:
    """The new world's seed, and whether it is a batch's model and not just a part of one."""
    seed = scenario_seed if given is None else given
    if not (batch := _batch_among_callers()):
        return seed, False
    (_, iteration, arguments), make = batch["run"], batch["model_cls"]
    dealt_as = _seed_parameter(make)
    if dealt_as in batch.get("parameters", ()):  # which a worker process cannot see
        warnings.warn(
            f'mesa.batch_run overwrites the parameter "{dealt_as}", so its values are lost. '
            "List the seeds as batch_run(..., rng=[1, 2, 3]).",
            stacklevel=3,
        )
    # Once Mesa holds its `model`, any new world is one that the model makes in a step.
    is_model = "model" not in batch and (not isinstance(make, type) or isinstance(world, make))
    if is_model and all(each is None for each in (given, *map(arguments.get, ("rng", "seed")))):
        return scenario_seed + iteration, True  # the scenario's replicate of that number
    dealt = arguments.get(dealt_as)
    if iteration and (dealt is None or (given is None and dealt != seed)):
        warnings.warn(
            f"mesa.batch_run is repeating a world that is given the seed {seed}, and the same "
            "seed gives the same run. Let your model take `rng=None` and pass it on to "
            "alife.World. Then list seeds or ask for iterations, but not both.",
            stacklevel=3,
        )
    return seed, is_model


def _seed_parameter(make: Any) -> str | None:
    """From 3.4 on, Mesa hands each iteration a seed or None under this name."""
    if "rng" not in inspect.signature(mesa.batch_run).parameters:
        return None
    return "seed" if "seed" in inspect.signature(make).parameters else "rng"


def _batch_among_callers() -> dict[str, Any] | None:
    """The variables of Mesa's batch runner. All that are used but `model` are its arguments."""
    variables: dict[str, Any] = {}
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__") == "mesa.batchrunner":
            variables = dict(frame.f_locals) | variables
    return variables if "run" in variables else None
