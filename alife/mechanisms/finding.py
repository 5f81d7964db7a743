"""Load a mechanism's class by name, and check it against the protocol and the scenario."""

import inspect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from alife.errors import InputError, suggest
from alife.extensions.additions import Addition, Additions, unique_names
from alife.extensions.declarations import Action, Field
from alife.extensions.loading import check_settings, declaration_problem, find_class
from alife.mechanisms.protocol import Mechanism
from alife.mechanisms.reflexes import heeded_by, reflex_genes, senses_of
from alife.organisms.traits.genes import Gene
from alife.scenario.keys.code import MechanismEntry
from alife.scenario.timeline.changes import GENES_STAY
from alife.settings import Setting
from alife.terms import FEATURES, SENSES


def find_mechanism(name: str, settings: Mapping[str, float]) -> type[Mechanism]:
    """Return the class of a mechanism, or refuse it if its declarations or `settings` are wrong.

    `settings` may also give genes their starting values.
    """
    kind = find_class(name, Mechanism, "alife.mechanisms.builtin")
    problem = _method_problem(kind) or declaration_problem(
        kind, genes=Setting, fields=Field, actions=Action
    )
    if problem := problem or next(filter(None, _addition_problems(kind)), None):
        raise InputError(f'mechanism "{name}": {problem}')
    check_settings("mechanisms", name, {**kind.settings, **all_genes(kind)}, settings)
    return kind


def all_genes(kind: type[Mechanism]) -> dict[str, Setting]:
    """Return the genes that a mechanism declares, and those of its actions' reflexes."""
    return {**kind.genes, **reflex_genes(kind)}


def check_change(label: str, kind: type[Mechanism], name: str, value: float) -> None:
    """Refuse a change to a mechanism's setting in mid-run, if it is not allowed.

    It is refused if `name` is a gene or is unknown, or if `value` is outside the setting's limits.
    """
    if name in all_genes(kind):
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


def _addition_problems(kind: type[Mechanism]) -> Iterator[str | None]:
    """Yield whatever is wrong with a mechanism's senses, fields and actions."""
    fields, actions = kind.fields, kind.actions
    if not isinstance(kind.senses, list | tuple):
        yield '`senses` must be a list of names, like ["scent"].'
    for name in kind.senses:
        if name not in (*fields, *kind.memory):
            hint = suggest(str(name), [*fields, *kind.memory])
            yield f'`senses` names "{name}", which is not in `fields` or `memory`. {hint}'
        if name not in fields and kind.memory[name].shape != ():
            yield f'the memory "{name}" has a shape, and a sense must be a single number.'
    if not fields and not actions:
        return
    if kind.apply is Mechanism.apply:
        yield "its fields and actions would do nothing without an `apply` method."
    if actions and kind.after == "sense":
        yield "its actions are chosen in the phase `decide`, so `after` must be that or later."
    names = Counter([*fields, *kind.memory, *kind.settings, *kind.genes, *reflex_genes(kind)])
    yield from (f'two things are named "{name}". Rename one.' for name in names if names[name] > 1)
    for share in (share for each in fields.values() for share in (each.spread, each.decay)):
        setting = kind.settings.get(share) if isinstance(share, str) else Setting(0, 0, 1)
        if setting is None or setting.low < 0 or setting.high > 1:
            yield f'a field names "{share}", so that must be in `settings`, with limits of 0 to 1.'


def genes_of(entry: MechanismEntry, kind: type[Mechanism]) -> list[Gene]:
    """Return a mechanism's genes, with the names and starting values that the scenario gives."""
    return [
        Gene(
            f"{entry.label}_{name}",
            f"gene_{entry.label}_{name}",
            *(entry.settings.get(name, each.start), each.low, each.high),
            key=f"mechanisms/{entry.label}/{name}",
        )
        for name, each in all_genes(kind).items()
    ]


def additions_of(entries: Sequence[MechanismEntry]) -> Additions:
    """Return the senses and actions that these mechanisms add to a world."""
    labels = [str(entry.label) for entry in entries]
    kinds = [find_mechanism(entry.name, entry.settings) for entry in entries]
    senses = unique_names(labels, map(senses_of, kinds), taken=(*FEATURES, *SENSES))
    actions = [kind.actions for kind in kinds]
    offered, heeded = (*FEATURES, *SENSES, *senses), []
    for index, kind in enumerate(kinds):
        for action in actions[index].values():
            heeded += features_heeded(kind, action, index, senses)
        for name in (each for each in heeded if each not in offered):
            raise InputError(
                f'mechanism "{labels[index]}": an action heeds "{name}", which nothing can sense '
                f"here. {suggest(name, offered)}"
            )
    return Additions(senses, unique_names(labels, actions), tuple(heeded))


def features_heeded(
    kind: type[Mechanism], action: Action, index: int, senses: Mapping[str, Addition]
) -> list[str]:
    """Return the names of the features that decide how much of an action organisms do by reflex.

    A sense of the action's own mechanism gets the name that it has in the world, which may begin
    with the mechanism's label. `index` is the mechanism's place in the scenario's list.
    """
    own = {each.name: name for name, each in senses.items() if each.mechanism == index}
    return [own.get(name, name) for name in heeded_by(kind, action)]
