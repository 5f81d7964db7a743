"""Keep the page's tree of species, since a world forgets extinct species and who ate whom."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from alife.organisms.species import STEPS_BETWEEN_REVIEWS
from alife.results.evolution.tree import Tree
from alife.results.reading.reader import Reader
from alife.terms import BY_BITING, BY_CONVERTING, BY_LIGHT, CONVERTED_DIETS, DIETS, Array
from alife.web.card import conversions_in, diet_text
from alife.web.portraits import drawn_portrait
from alife.web.protocol import Payload
from alife.world.pictures import palette
from alife.world.simulation import Simulation

MAX_LIVING = 20  # that are drawn, with the ancestors at which their lines part
LEAST_PREY = 0.01  # the share of its bites, or of the waste it took, from which a source is named

Totals = Mapping[tuple[str, str], float]  # energy, by eater and source, up to the last logged step


class SpeciesRecord(NamedTuple):
    """A record holds what the page knows of one species."""

    parent: str | None
    first: int  # the step at which it was counted
    last: int  # at which it was last seen
    level: int  # this and the next two are of its type
    genome: str | None
    body: str
    is_animal: bool  # whether grazing and biting give it more than light does
    alive: int = 0


class SpeciesTree(NamedTuple):
    """This is the page's family tree of species.

    It holds the living ones, those that the visitor has released, and the ancestors of both. It is
    never changed in place, so checkpoints can share it.
    """

    species: Mapping[str, SpeciesRecord] = {}
    bites: Totals = {}
    wastes: Totals = {}
    released: Mapping[str, str] = {}  # by species, the name of the specimen

    @classmethod
    def logged(cls, reader: Reader, world: Simulation) -> Self:
        """Build the page's tree of species from a run's logs, up to the step of its `world`."""
        if not world.species:
            return cls()
        seen = reader.read("species", []).query(f"step <= {world.step}")
        last = seen.groupby("species", observed=True)["step"].max()
        meals = reader.read("meals", None) if world.biology.tissues else None
        animals, bites, wastes = set(), {}, {}
        if meals is not None:
            meals = meals[meals["step"] <= world.step - world.step % world.meals.every]
            food = meals[meals["diet"].isin(DIETS)]
            balance = food["energy"].where(food["diet"] != DIETS[BY_LIGHT], -food["energy"])
            totals = balance.groupby(food["species"], observed=True).sum()
            animals = {*totals.index[totals > 0]}
            bites, wastes = (
                own.groupby(["species", "prey"], observed=True)["energy"].sum().to_dict()
                for own in (food, meals[meals["diet"].isin(CONVERTED_DIETS)])
            )
        types = reader.read("types", None).astype(object)
        species = {
            (name := row.species): SpeciesRecord(
                *(row.parent, row.counted, int(last.get(name, row.counted))),
                *(row.level, row.genome, row.body, name in animals),
            )
            for row in types.where(types.notna(), None).itertuples()
        }
        return cls(species, bites, wastes)

    def up_to(self, step: int) -> Self:
        """Wind the page's tree of species back, so that none was last seen later than `step`.

        The totals of who fed on whom are dropped if any species was seen later.
        """
        species = {name: s._replace(last=min(s.last, step)) for name, s in self.species.items()}
        totals = (self.bites, self.wastes) if species == self.species else ({}, {})
        return type(self)(species, *totals)

    def periods(self, world: Simulation) -> list[int]:
        """Return the intervals, in steps, at which the page's tree of species must be updated."""
        return [STEPS_BETWEEN_REVIEWS, world.meals.every] if world.species else []

    def after_steps(self, world: Simulation) -> Self:
        if not world.species:
            return self
        tree = self._with_meals(world) if world.step % world.meals.every == 0 else self
        return tree if world.step % STEPS_BETWEEN_REVIEWS else tree._with_census(world)

    def with_released(self, world: Simulation, first_id: int, name: str) -> Self:
        """Return the page's tree of species, with those that a visitor has just released marked.

        The released organisms have the ids from `first_id` on, and are copies of the specimen
        called `name`.
        """
        if not world.species:
            return self
        numbers = world.population.column("species")[world.population.column("id") >= first_id]
        released = dict.fromkeys(world.species.names(numbers), name)
        return self._replace(released={**self.released, **released})._with_census(world)

    def _with_meals(self, world: Simulation) -> Self:
        assert world.species
        meals, names = world.meals.listed(), world.species.names

        def added(before: Totals, sources: Array) -> Totals:
            own, totals = meals[sources > 0], Counter(before)
            pairs = zip(names(own["eater"]), names(sources[sources > 0]), strict=True)
            totals.update(dict(zip(pairs, own["energy"].tolist(), strict=True)))
            return totals

        return self._replace(
            bites=added(self.bites, meals["source"] - BY_BITING),
            wastes=added(self.wastes, BY_CONVERTING - meals["source"]),
        )

    def _with_census(self, world: Simulation) -> Self:
        assert world.species
        numbers, members = np.unique(world.population.column("species"), return_inverse=True)
        diets = world.population.column("diet")
        balances = np.bincount(members, diets.sum(axis=1) - 2 * diets[:, BY_LIGHT])
        kept: dict[str, SpeciesRecord] = {}
        for number, count, balance in zip(numbers, np.bincount(members), balances, strict=True):
            own, name_of = world.species.varieties[int(number)], world.species.name_of
            kept[str(name_of(int(number)))] = SpeciesRecord(
                *(name_of(own.parent), own.counted or 0, world.step),
                *(own.type.get("level", 1), own.type.get("genome"), own.body),
                is_animal=bool(world.biology.tissues and balance > 0),
                alive=int(count),
            )
        whole = {**self.species, **kept}
        for name in _tree_of(whole).with_ancestors({*kept, *self.released} & whole.keys()):
            if name not in kept:
                kept[name] = whole[name]._replace(alive=0)
        bites, wastes = (
            {pair: energy for pair, energy in totals.items() if pair[0] in kept}
            for totals in (self.bites, self.wastes)
        )
        return self._replace(species=kept, bites=bites, wastes=wastes)

    def payloads(self, world: Simulation, lit: str | None) -> Payload:
        """Return the data for the page's tree of species, and for its panel on one species.

        `lit` names that species, which the visitor has highlighted.
        """
        if not world.species:
            return {"tree": None, "guide": None}
        tree = self._with_census(world)
        if lit is None or lit not in tree.species:
            return {"tree": tree._drawing(world.step, []), "guide": None}
        tree = tree._with_meals(world) if world.step % world.meals.every else tree
        return {"tree": tree._drawing(world.step, [lit]), "guide": tree._guide(world, lit)}

    def _drawing(self, step: int, lit: list[str]) -> Payload | None:
        """Return the rows in which the page draws its tree of species, each after its ancestor.

        The names of all the species come too, for the visitor to search.
        """
        whole = self.species
        by_size = sorted(whole, key=lambda name: -whole[name].alive)
        living = [name for name in by_size if whole[name].alive]
        if not by_size:
            return None
        shown, tree = [*living[:MAX_LIVING], *lit, *self.released], _tree_of(whole)
        tree = tree.among([*shown, *tree.forks(shown)])
        sources, order = tree.parents, tree.drawing_order()
        rows = [
            {key: getattr(whole[name], key) for key in ("first", "last", "alive", "is_animal")}
            | {
                "name": name,
                "colour": palette.of_species(name),
                "released": self.released.get(name),
            }
            | {"source": None if (source := sources[name]) is None else order.index(source)}
            for name in order
        ]
        return {"rows": rows, "names": sorted(whole), "n_living": len(living), "step": step}

    def _guide(self, world: Simulation, name: str) -> Payload:
        own, slots = self.species[name], world.population.slots[members_of(name, world)]
        facts = {"alive": f"{own.alive:,}"} if own.alive else {"last seen": f"step {own.last:,}"}
        facts |= {"since": f"step {own.first:,}", "from": own.parent or "no parent"}
        facts |= {"level": str(own.level)}
        facts |= {"released as": self.released[name]} if name in self.released else {}
        bands = Counter(
            world.climate.names[n] for n in np.sort(world.population.table["band"][slots])
        )
        table = world.roles.table if world.biology.tissues else None
        has_diet = world.biology.tissues and own.alive
        return {
            "name": name,
            "is_alive": bool(own.alive),
            "is_animal": own.is_animal,
            "facts": list(facts.items()),
            "diet": diet_text(world, slots) if has_diet else "",
            "conversions": conversions_in(world, slots),
            "prey": _main_sources(self.bites, name),
            "waste": _main_sources(self.wastes, name),
            "range": [(band, round(n / own.alive, 2)) for band, n in bands.items()],
            "portrait": drawn_portrait(own.body, own.level, table),
            "genome": None if own.genome is None else own.genome.splitlines(),
        }


def _main_sources(totals: Totals, name: str) -> list[tuple[str, float]]:
    """Return the species that gave most energy to the species `name`, each with its share."""
    sources = Counter({source: n for (eater, source), n in totals.items() if eater == name})
    shares = [(each, energy / sources.total()) for each, energy in sources.most_common()]
    return [(each, round(share, 2)) for each, share in shares if share >= LEAST_PREY]


def _tree_of(species: Mapping[str, SpeciesRecord]) -> Tree[str]:
    oldest_first = sorted(species, key=lambda name: (species[name].first, name))
    return Tree({name: species[name].parent for name in oldest_first})


def members_of(name: str, world: Simulation) -> Array:
    """Return a boolean for each organism of a world: whether it is of the species `name`."""
    numbers = world.population.column("species")
    return world.species.names(numbers) == name if world.species else np.zeros(len(numbers), bool)
