"""From a mechanism's name to its class, checked against the protocol and the scenario."""

import inspect
from collections.abc import Mapping

from alife.errors import InputError
from alife.extensions.loading import check_settings, declaration_problem, find_class
from alife.mechanisms.protocol import Mechanism
from alife.organisms.genes import Gene
from alife.scenario.schema.mechanisms import MechanismEntry
from alife.scenario.timeline.changes import GENES_STAY


def find_mechanism(name: str, settings: Mapping[str, float]) -> type[Mechanism]:
    """`settings` may also give genes their starting values."""
    kind = find_class(name, Mechanism, "alife.mechanisms.builtin")
    if problem := _method_problem(kind) or declaration_problem(kind, "settings", "genes"):
        raise InputError(f'mechanism "{name}": {problem}')
    check_settings("mechanisms", name, {**kind.settings, **kind.genes}, settings)
    return kind


def check_change(label: str, kind: type[Mechanism], name: str, value: float) -> None:
    """Whether a setting can take this value in a living world."""
    if name in kind.genes:
        raise InputError(
            f"mechanisms.{label}.settings.{name} cannot change in a living world: {GENES_STAY}"
        )
    check_settings("mechanisms", label, kind.settings, {name: value})


def _method_problem(kind: type[Mechanism]) -> str | None:
    if kind.apply is not Mechanism.apply or kind.measure is not Mechanism.measure:
        return None
    own = [name for name, _ in inspect.getmembers(kind, inspect.isfunction)]
    unused = "".join(
        f" Nothing would call `{each}`." for each in own if each not in vars(Mechanism)
    )
    return f"it needs an `apply` or a `measure` method.{unused}"


def genes_of(entry: MechanismEntry, kind: type[Mechanism]) -> list[Gene]:
    return [
        Gene(
            f"{entry.label}_{name}",
            f"gene_{entry.label}_{name}",
            *(entry.settings.get(name, each.start), each.low, each.high),
            key=f"mechanisms/{entry.label}/{name}",
        )
        for name, each in kind.genes.items()
    ]
