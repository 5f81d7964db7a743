"""Declare the table `lives`, which has each organism's parents, birth, death and traits."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from alife.logs.table import BAND, GENE, LEARNER, NUMBER, TEXT, WHOLE, Table, arrow_names_at
from alife.organisms.trait import OrganismRows
from alife.organisms.traits.listed import TRAITS
from alife.terms import ALIVE, CAUSES, NOBODY, ORIGINS, PLACED, Array, Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation, Turnover

# The little of an organism's row that is kept until the notes are joined.
_WHOLE_NUMBERS = (
    *("id", "parent", "other_parent", "lineage", "origin", "born", "cause"),
    *(
        "birth_band",
        "band",
        "level",
        "learner",
        "offspring",
        "species",
        "variety",
        *(trait.name for trait in TRAITS),
    ),
)
_RECORD = np.dtype([*((name, "i8") for name in _WHOLE_NUMBERS), ("total_reward", "f8")])


def _note(world: "Simulation", rows: OrganismRows, died: Array) -> Arrays:
    """Record what is needed to write some organisms' rows of the log table `lives` later.

    If organisms refer to a trait by a number that can be reused, the trait's value is copied, since
    the number may soon mean something else.
    """
    facts = rows.organisms[list(_RECORD.names or ())].astype(_RECORD)
    note = {"facts": facts, "genes": rows.genes, "died": died}
    for name, trait in world.heredity.traits.items():
        if trait.is_renumbered and trait.keys:
            note |= {f"{name}/{part}": array for part, array in trait.packed(rows).items()}
    return note


def _of_the_dead(turnover: "Turnover", world: "Simulation") -> Arrays:
    return _note(
        world, OrganismRows(turnover.dead, turnover.dead_genes), turnover.dead["died"].copy()
    )


def _of_survivors(world: "Simulation") -> Arrays:
    return _note(world, world.population.rows, np.full(world.population.n, ALIVE))


def _join(notes: list[Arrays], world: "Simulation") -> Arrays:
    # Through bytes, since NumPy is slow to concatenate records.
    facts = np.frombuffer(b"".join(note["facts"].tobytes() for note in notes), _RECORD)
    n_genes, bands = len(world.population.gene_list), world.climate.names
    genes = np.concatenate([_widened(note["genes"], n_genes) for note in notes])
    traits = [
        trait.unpacked(_joined_under(f"{name}/", notes))
        if trait.is_renumbered and trait.keys
        else trait.columns(OrganismRows(facts, genes))
        for name, trait in world.heredity.traits.items()
    ]
    numbers, places = np.unique(facts["species"], return_inverse=True)
    names = world.species.names(numbers).tolist() if world.species else [None] * len(numbers)
    as_they_are = ("id", "parent", "other_parent", "lineage", "level", "offspring", "variety")
    return {
        **{name: facts[name] for name in (*as_they_are, "total_reward")},
        "origin": arrow_names_at(ORIGINS, facts["origin"]),
        # What happens between two steps is logged with the later one.
        "born": facts["born"] + (facts["origin"] == PLACED),
        "died": np.concatenate([note["died"] for note in notes]),
        "cause": arrow_names_at(CAUSES, facts["cause"]),
        "birth_band": arrow_names_at(bands, facts["birth_band"]),
        "death_band": arrow_names_at(bands, np.where(facts["cause"] == ALIVE, -1, facts["band"])),
        "species": arrow_names_at(names, places),
        "learner": arrow_names_at(world.learners.labels, facts["learner"]),
        **{name: column for each in traits for name, column in each.items()},
    }


def _joined_under(prefix: str, notes: list[Arrays]) -> Arrays:
    keys = (key for key in notes[0] if key.startswith(prefix))
    return {key.removeprefix(prefix): np.concatenate([note[key] for note in notes]) for key in keys}


def _widened(genes: Array, n_genes: int) -> Array:
    """Pad dead organisms' genes with NaN, for genes that a new learner has since brought in."""
    missing = n_genes - genes.shape[1]
    return np.pad(genes, ((0, 0), (0, missing)), constant_values=np.nan) if missing else genes


LIVES = Table(
    "lives",
    "A row for each organism that has lived.",
    keys=("id",),
    columns={
        "id": WHOLE,
        **dict.fromkeys(("parent", "other_parent"), WHOLE._replace(null=NOBODY)),
        "lineage": WHOLE,
        "origin": TEXT._replace(categories=ORIGINS),
        "born": WHOLE,
        "died": WHOLE._replace(null=ALIVE),
        "cause": TEXT._replace(categories=CAUSES),
        **dict.fromkeys(("birth_band", "death_band"), BAND),
        "level": WHOLE,
        "learner": LEARNER,
        "offspring": WHOLE,
        "total_reward": NUMBER,
        **{trait.name: TEXT if trait.is_text else WHOLE for trait in TRAITS},
        "species": TEXT,
        "variety": WHOLE._replace(null=0),
    },
    at_deaths=_of_the_dead,
    is_kept=lambda scenario: scenario.log.lives,
    at_end=_of_survivors,
    join=_join,
)


def with_genes(genes: Iterable[str]) -> list[pa.Field]:
    """Return the Arrow fields of the log table `lives`, with a column added for each named gene.

    A batch gives the genes of all its runs, and each is added once.
    """
    return [*LIVES.schema, *(pa.field(gene, GENE.type) for gene in dict.fromkeys(genes))]
