"""From a learner's name to its class, checked against the protocol and the scenario."""

import inspect
from collections.abc import Mapping, Sequence

from alife.errors import InputError, suggest
from alife.extensions.loading import check_settings, declaration_problem, find_class
from alife.learners.protocol import Learner
from alife.organisms.genes import Gene
from alife.scenario.schema.code_names import short_name
from alife.scenario.schema.organisms import Rival
from alife.senses.listed import SENSES
from alife.settings import Setting


def find_learner(name: str, settings: Mapping[str, float]) -> type[Learner]:
    learner = find_class(name, Learner, "alife.learners.builtin")
    problem = _method_problem(learner) or declaration_problem(learner, "settings")
    if problem := problem or _feature_problem(learner):
        raise InputError(f'learner "{name}": {problem}')
    check_settings("organisms.learners", name, learner.settings, settings)
    return learner


def _method_problem(learner: type[Learner]) -> str | None:
    if learner.act is Learner.act:
        return "it needs an `act` method."
    if learner.learn is Learner.learn and learner.trade is Learner.trade:
        for name, method in inspect.getmembers(learner, inspect.isfunction):
            if name not in vars(Learner) and "outcome" in inspect.signature(method).parameters:
                return f"nothing would call `{name}`. The method that learns must be named `learn`."
    return None


def _feature_problem(learner: type[Learner]) -> str | None:
    if isinstance(learner.also_sees, list | tuple):
        return None
    return f"`also_sees` must be a list of names from: {', '.join(SENSES)}, or a mechanism's."


def check_senses(name: str, learner: type[Learner], offered: Sequence[str]) -> None:
    for sense in (each for each in map(str, learner.also_sees) if each not in offered):
        raise InputError(
            f'learner "{name}": `also_sees` cannot add "{sense}". {suggest(sense, offered)}'
        )


def evolving(learner: type[Learner]) -> dict[str, Setting]:
    """The settings that are genes."""
    return {name: each for name, each in learner.settings.items() if each.evolves}


def genes_of(rival: Rival, kind: type[Learner], index: int) -> list[Gene]:
    """When it is the world's learner number `index`."""
    prefix = f"gene_{short_name(rival.name)}_"
    return [
        Gene(name, prefix + name, rival.settings.get(name, each.start), each.low, each.high, index)
        for name, each in evolving(kind).items()
    ]
