"""Artificial life on a sphere: organisms that arise, evolve and learn in a Life-like automaton."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from alife.errors import AlifeError, InputError, LearnerError, MechanismError

if TYPE_CHECKING:
    from alife.adapters.organism import Organism
    from alife.adapters.rl.parallel import parallel_env
    from alife.adapters.world import World
    from alife.extensions.declarations import Action, Field, File, State
    from alife.learners.protocol import Learner
    from alife.learners.turn import Outcome, Turn
    from alife.mechanisms.now import Now
    from alife.mechanisms.protocol import Mechanism
    from alife.results.results import Results, compare, load
    from alife.runs.batch import run
    from alife.scenario.loading import load_scenario
    from alife.scenario.schema.scenario import Scenario
    from alife.settings import Setting
    from alife.specimens.specimen import Specimen
    from alife.terms import FEATURES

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
    "Organism": "alife.adapters.organism",
    "Outcome": "alife.learners.turn",
    "Results": "alife.results.results",
    "Scenario": "alife.scenario.schema.scenario",
    "Setting": "alife.settings",
    "Specimen": "alife.specimens.specimen",
    "State": "alife.extensions.declarations",
    "Turn": "alife.learners.turn",
    "World": "alife.adapters.world",
    "compare": "alife.results.results",
    "load": "alife.results.results",
    "load_scenario": "alife.scenario.loading",
    "parallel_env": "alife.adapters.rl.parallel",
    "run": "alife.runs.batch",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'alife' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
