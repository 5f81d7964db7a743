"""`alife.parallel_env`. It can be named without PettingZoo, which is imported when it is called."""

from typing import TYPE_CHECKING

from alife.errors import AlifeError, InputError, one_variant, suggest
from alife.scenario.design.sweep import variants
from alife.scenario.loading import Source, load_scenario
from alife.scenario.schema.invaders import learners_of

if TYPE_CHECKING:
    from alife.adapters.rl.environment import Environment


def parallel_env(
    scenario: Source = "arena",
    learner: str | None = None,
    *,
    variant: str | None = None,
    render_mode: str | None = None,
) -> "Environment":
    """A PettingZoo `ParallelEnv` whose agents are the organisms with the label `learner`.

    `scenario` is anything that `load_scenario` takes, and `variant` names one of its sweep.
    `render_mode` is "rgb_array" or None.
    """
    try:
        from alife.adapters.rl.environment import Environment
    except ModuleNotFoundError as error:
        raise AlifeError(
            f"parallel_env needs {error.name}. Install it with: pip install 'alife-sphere[rl]'"
        ) from None
    by_name = {each.name: each.scenario for each in variants(load_scenario(scenario))}
    config = one_variant(by_name, variant, "this scenario", "variant")
    labels = [str(rival.label) for rival in learners_of(config)]
    if not labels:
        raise InputError("the bare automaton has no organisms to be agents.")
    if learner is None and len(labels) > 1:
        raise InputError(
            f"say whose organisms are the agents: learner= one of {', '.join(labels)}."
        )
    if learner is not None and learner not in labels:
        raise InputError(f'no learner has the label "{learner}". {suggest(str(learner), labels)}')
    return Environment(config, learner or labels[0], render_mode)
