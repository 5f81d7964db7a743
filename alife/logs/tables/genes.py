"""Declare the table `genes`: each gene's distribution among the organisms that use it."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, NUMBER, STEP, TEXT, WHOLE, Table, concatenated, names_at
from alife.terms import Array, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples
    from alife.world.simulation import Simulation

_QUANTILES = {"low": 0.1, "median": 0.5, "high": 0.9}


def _names(world: "Simulation") -> tuple[list[str], Array]:
    """Return the distinct names of a world's genes, and each gene's index among those names.

    Rivals that use the same learner share their genes' names, as they do in the log table `lives`.
    """
    columns = [gene.column.removeprefix("gene_") for gene in world.population.gene_list]
    indices = {name: index for index, name in enumerate(dict.fromkeys(columns))}
    return list(indices), np.array([indices[name] for name in columns], np.int32)


def _note(samples: "Samples") -> Arrays:
    population, n_places = samples.world.population, len(samples.bands) + 1
    organisms, (names, name_of) = samples.members, _names(samples.world)
    owners = np.array(
        [-1 if gene.learner is None else gene.learner for gene in population.gene_list]
    )
    slots, columns = np.nonzero((owners < 0) | (owners == organisms["learner"][:, None]))
    # Each value is in two groups: that of its gene, and that of its gene in its band.
    firsts = organisms["sample"][slots] * len(names) + name_of[columns]
    groups = firsts * n_places + [[0], [1]] * (1 + organisms["band"][slots])
    counts = np.bincount(groups.ravel())
    present = np.flatnonzero(counts)
    counts = counts[present]
    firsts = counts.cumsum() - counts
    at = {name: firsts + np.ceil(q * counts).astype(np.int64) - 1 for name, q in _QUANTILES.items()}
    values = _in_order(groups, samples.genes[slots, columns])
    marker = name_of.tolist().index(names.index("marker"))
    return {
        "step": samples.steps[present // n_places // len(names)],
        "band": present % n_places - 1,
        "gene": present // n_places % len(names),
        "organisms": counts,
        "mean": np.add.reduceat(values, firsts, dtype=np.float64) / counts,
        **{name: values[places] for name, places in at.items()},
        "marker": _in_order(groups, samples.genes[slots, marker])[at["median"]],
    }


def _in_order(groups: Array, values: Array) -> Array:
    """Sort float32 values by group and then by value, far more quickly than `np.lexsort`."""
    keys = (groups << 32) + _ordinals(values.view(np.int32))
    return _ordinals(np.sort(keys, axis=None).astype(np.int32)).view(np.float32)


def _ordinals(bits: Array) -> Array:
    """Convert the bits of float32 values to int32s that sort in the same order as the floats.

    The conversion is its own inverse.
    """
    return bits ^ (bits >> 31 & 2**31 - 1)


def _join(notes: list[Arrays], world: "Simulation") -> Arrays:
    columns = concatenated(notes, world)
    bands = names_at(world.climate.names, columns["band"])
    return columns | {"band": bands, "gene": names_at(_names(world)[0], columns["gene"])}


GENES = Table(
    "genes",
    "A row for each step, gene and band, and one with a null band for the whole world.",
    keys=("step", "band", "gene"),
    columns={
        "step": STEP,
        "band": BAND.means("The band that the organisms are in, or null for the whole world."),
        "gene": TEXT.means(
            "The gene's name, which is its column in `lives` without the `gene_`. The genes of "
            "learners and mechanisms are included."
        ),
        "organisms": WHOLE.means(
            "The number of organisms that use the gene. For a learner's setting, these are the "
            "ones with that learner."
        ),
        "mean": NUMBER.means("The gene's mean in those organisms."),
        "low": NUMBER.means("The gene's 10th percentile."),
        "median": NUMBER.means("The gene's median."),
        "high": NUMBER.means("The gene's 90th percentile."),
        "marker": NUMBER.means(
            "The median, in the same organisms, of a gene that does nothing. It shows how far "
            "chance alone moves a gene, and so is [the control](../guides/evolution.md) for "
            "`median`."
        ),
    },
    of_samples=_note,
    join=_join,
    remarks=[
        "Each percentile is a value that some organism really has. A gene has no row where no "
        "organism uses it.",
    ],
)
