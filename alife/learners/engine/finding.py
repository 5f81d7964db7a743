"""Find a learner's class by name, and check it against the protocol and the scenario."""

import inspect
from collections.abc import Mapping, Sequence
from importlib import import_module

from alife.errors import InputError, suggest
from alife.extensions.loading import check_settings, declaration_problem, find_class
from alife.learners.protocol import Learner
from alife.organisms.traits.genes import Gene
from alife.scenario.keys.code import BASELINES, short_name
from alife.scenario.keys.organisms import Rival
from alife.settings import Setting
from alife.terms import SENSES

BUILT_IN = "alife.learners.builtin"


def find_learner(name: str, settings: Mapping[str, float]) -> type[Learner]:
    """Return the learner class of this name, or refuse a faulty class or faulty `settings`."""
    if name in BASELINES:  # which share a module
        learner = getattr(import_module(f"{BUILT_IN}.baselines"), name.capitalize())
    else:
        learner = find_class(name, Learner, BUILT_IN)
    problem = _method_problem(learner) or declaration_problem(learner)
    if problem := problem or _feature_problem(learner) or _store_problem(learner):
        raise InputError(f'learner "{name}": {problem}')
    check_settings("organisms.learners", name, learner.settings, settings)
    return learner


def _method_problem(learner: type[Learner]) -> str | None:
    """Say what is wrong with a learner's methods, if anything."""
    if hasattr(learner, "choose") and learner.__module__.startswith("alife."):  # it has kernels
        return None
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


def _store_problem(learner: type[Learner]) -> str | None:
    for name in (name for name, state in learner.memory.items() if state.split):
        return (
            f'"{name}" cannot have `split`, since an offspring may have another learner. Keep the '
            "store in a mechanism's `memory`."
        )
    return None


def check_senses(name: str, learner: type[Learner], offered: Sequence[str]) -> None:
    """Refuse a learner whose `also_sees` names a feature that the world does not offer."""
    for sense in (each for each in map(str, learner.also_sees) if each not in offered):
        raise InputError(
            f'learner "{name}": `also_sees` cannot add "{sense}". {suggest(sense, offered)}'
        )


def evolving(learner: type[Learner]) -> dict[str, Setting]:
    """Return those of a learner's settings that are genes."""
    return {name: each for name, each in learner.settings.items() if each.evolves}


def genes_of(rival: Rival, kind: type[Learner], index: int, is_invader: bool = False) -> list[Gene]:
    """Return a Gene for each setting of a learner that evolves.

    `index` is the learner's number in the world.
    """
    name = short_name(rival.name)
    # The rungs of a ladder have one label, so only an invader's is enough to tell it by.
    key = f"learners/{rival.label}" if is_invader else f"learners/{rival.label}/{name}"
    return [
        Gene(
            gene,
            f"gene_{name}_{gene}",
            *(rival.settings.get(gene, each.start), each.low, each.high),
            key=f"{key}/{gene}",
            learner=index,
        )
        for gene, each in evolving(kind).items()
    ]
