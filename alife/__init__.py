"""Simulate organisms that arise, evolve and learn in a Life-like automaton on a sphere."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from alife.errors import AlifeError, InputError, LearnerError, MechanismError

if TYPE_CHECKING:
    from alife.batch_results import Results, compare, effects, load
    from alife.extensions.declarations import Action, Field, File, State
    from alife.learners.protocol import Learner
    from alife.learners.turn import Outcome, Turn
    from alife.mechanisms.now import Now
    from alife.mechanisms.protocol import Mechanism
    from alife.running import evaluate, run
    from alife.scenario.keys.scenario import Scenario
    from alife.scenario.loading import load_scenario
    from alife.settings import Setting
    from alife.terms import FEATURES
    from alife.world.organism import Organism
    from alife.world.rl.parallel import parallel_env
    from alife.world.specimens.specimen import Specimen
    from alife.world.world import World

__version__ = "0.4.0"

__all__ = [
    "FEATURES",
    "Action",
    "AlifeError",
    "Field",
    "File",
    "InputError",
    "Learner",
    "LearnerError",
    "Mechanism",
    "MechanismError",
    "Now",
    "Organism",
    "Outcome",
    "Results",
    "Scenario",
    "Setting",
    "Specimen",
    "State",
    "Turn",
    "World",
    "compare",
    "effects",
    "evaluate",
    "load",
    "load_scenario",
    "parallel_env",
    "run",
]

# Imported on first use, so that `alife --help` does not wait for Numba, Mesa or pandas.
_HOMES = {
    "FEATURES": "alife.terms",
    "Action": "alife.extensions.declarations",
    "Field": "alife.extensions.declarations",
    "File": "alife.extensions.declarations",
    "Learner": "alife.learners.protocol",
    "Mechanism": "alife.mechanisms.protocol",
    "Now": "alife.mechanisms.now",
    "Organism": "alife.world.organism",
    "Outcome": "alife.learners.turn",
    "Results": "alife.batch_results",
    "Scenario": "alife.scenario.keys.scenario",
    "Setting": "alife.settings",
    "Specimen": "alife.world.specimens.specimen",
    "State": "alife.extensions.declarations",
    "Turn": "alife.learners.turn",
    "World": "alife.world.world",
    "compare": "alife.batch_results",
    "effects": "alife.batch_results",
    "evaluate": "alife.running",
    "load": "alife.batch_results",
    "load_scenario": "alife.scenario.loading",
    "parallel_env": "alife.world.rl.parallel",
    "run": "alife.running",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'alife' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
