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

TRAIT_COLUMNS = {t.name: (TEXT if t.is_text else WHOLE).means(t.in_logs) for t in TRAITS}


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
        "id": WHOLE.means("The organism's `unique_id`, counted from 1 in each run."),
        "parent": WHOLE._replace(null=NOBODY).means(
            "The id of the organism's parent. It is null for one that was a founder, was placed "
            "or arose from wild cells."
        ),
        "other_parent": WHOLE._replace(null=NOBODY).means(
            "The id of the second parent, if the organism came from a merger."
        ),
        "lineage": WHOLE.means(
            "The id of the organism's first ancestor, found by following `parent`."
        ),
        "origin": TEXT._replace(categories=ORIGINS).means(
            "How the organism was born: `founded`, `arose`, `divided`, `fragmented`, `merged`, "
            "`placed` or `replaced`. The `births_` columns of [`bands`](#bands) explain these."
        ),
        "born": WHOLE.means("The step at which the organism was born."),
        "died": WHOLE._replace(null=ALIVE).means(
            "The step at which the organism died. It is null for a survivor."
        ),
        "cause": TEXT._replace(categories=CAUSES).means(
            "How the organism died: `starved`, `eroded`, `eaten`, `merged`, `removed`, `killed` "
            "or `aged`. The `deaths_` columns of [`bands`](#bands) explain these. It is null for "
            "a survivor."
        ),
        "birth_band": BAND.means("The band in which the organism was born."),
        "death_band": BAND.means("The band in which the organism died. It is null for a survivor."),
        "level": WHOLE.means("The organism's level."),
        "learner": LEARNER.means("The label of the organism's learner."),
        "offspring": WHOLE.means("The number of organisms that have this one as a parent."),
        "total_reward": NUMBER.means("The sum of the organism's rewards."),
        **TRAIT_COLUMNS,
        "species": TEXT.means(
            "The organism's species when it died or the run ended. It is null in a world without "
            "species."
        ),
        "variety": WHOLE._replace(null=0).means(
            "The number of the organism's [variety](../model/species.md). It is null in a world "
            "without species."
        ),
    },
    at_deaths=_of_the_dead,
    is_kept=lambda scenario: scenario.log.lives,
    at_end=_of_survivors,
    join=_join,
    gene_columns={
        "gene_willingness": GENE.means(
            "The organism's chance in each step of being willing to merge."
        ),
        "gene_divide_energy": GENE.means("The energy for each cell at which the organism divides."),
        "gene_LEARNER_SETTING": GENE.means(
            "A column for each [setting](settings.md) that evolves, such as `gene_bayes_noise`. "
            "It is null for an organism with another learner."
        ),
        "gene_MECHANISM_GENE": GENE.means(
            "A column for each gene of a mechanism, such as `gene_plague_resistance`."
        ),
        "gene_marker": GENE.means("A gene that mutates like the others and does nothing."),
    },
    remarks=[
        "An organism gets its row when it dies, and the survivors get theirs when the run "
        "finishes. Its level, learner, mind level, body rule and genome are fixed for life. The "
        "table is empty with `log.lives: false`.",
        "A batch is refused if two of its genes would share a column.",
    ],
)


def with_genes(genes: Iterable[str]) -> list[pa.Field]:
    """Return the Arrow fields of the log table `lives`, with a column added for each named gene.

    A batch gives the genes of all its runs, and each is added once.
    """
    return [*LIVES.schema, *(pa.field(gene, GENE.type) for gene in dict.fromkeys(genes))]
