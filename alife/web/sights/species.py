"""The tree of species, and one species' page of the field guide."""

from collections.abc import Iterator

from alife.render import palette
from alife.watching.details import drawn_portrait
from alife.watching.stage import Snapshot
from alife.watching.tree import Tree
from alife.web.sights import Sight
from alife.web.sights.view import portrait

MAX_LIVING = 20  # that are shown, with the ancestors at which their lines part


def tree(snapshot: Snapshot) -> Sight | None:
    """Its rows are in order, with each species after its ancestor and the youngest nearest."""
    whole = snapshot.tree
    living = sorted((name for name in whole if whole[name].alive), key=lambda n: -whole[n].alive)
    if not living:
        return None
    lit = [snapshot.lit.species] if snapshot.lit else []
    shown = _with_forks(whole, [*living[:MAX_LIVING], *lit])
    sources = {
        name: next((n for n in _ancestors(whole, name) if n in shown), None) for name in shown
    }
    order = list(_in_order(whole, sources, None))
    rows = [
        {"name": name, "colour": palette.of_species(name), "alive": whole[name].alive}
        | {"first": whole[name].first, "last": whole[name].last}
        | {"source": None if (source := sources[name]) is None else order.index(source)}
        for name in order
    ]
    return {"rows": rows, "n_living": len(living), "step": snapshot.step}


def _ancestors(whole: Tree, name: str) -> Iterator[str]:
    while (parent := whole[name].parent) is not None and parent in whole:
        yield (name := parent)


def _with_forks(whole: Tree, names: list[str]) -> set[str]:
    children: dict[str, set[str]] = {}
    for name in names:
        for parent in _ancestors(whole, name):
            children.setdefault(parent, set()).add(name)
            name = parent
    return {*names, *(name for name, own in children.items() if len(own) > 1)}


def _in_order(whole: Tree, sources: dict[str, str | None], source: str | None) -> Iterator[str]:
    offshoots = [name for name, own in sources.items() if own == source]
    for name in sorted(offshoots, key=lambda each: (-whole[each].first, each)):
        yield from (name, *_in_order(whole, sources, name))


def guide(snapshot: Snapshot) -> Sight | None:
    if (habits := snapshot.lit) is None:
        return None
    own = snapshot.tree[habits.species]
    facts = {"alive": f"{own.alive:,}"} if own.alive else {"last seen": f"step {own.last:,}"}
    facts |= {
        "since": f"step {own.first:,}",
        "from": own.parent or "no parent",
        "level": str(own.level),
    }
    bands = zip(snapshot.scenario.climate, habits.by_band, strict=True)
    return {
        "name": habits.species,
        "is_alive": bool(own.alive),
        "facts": list(facts.items()),
        "diet": habits.diet,
        "range": [(band.name, round(n / own.alive, 2)) for band, n in bands if n],
        "portrait": portrait(drawn_portrait(own.body, own.level, own.genome is not None)),
        "genome": None if own.genome is None else own.genome.splitlines(),
    }
