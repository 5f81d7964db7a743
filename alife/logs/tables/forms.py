"""Who is alive, by form: a level, a mind level and a body rule."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import BAND, NUMBER, TEXT, WHOLE, Table, concatenated
from alife.rules.body import form_numbers
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples
    from alife.world.simulation import Simulation

_KEYS = ("band", "level", "mind_level", "body_rule")


def _note(samples: "Samples") -> Arrays:
    members = samples.members
    examples, groups, sizes = samples.groups(
        form_numbers(*(members[key] for key in _KEYS[1:])), members["band"]
    )
    n_cells = np.bincount(groups, members["n_cells"])
    return {
        "step": samples.steps[examples["sample"]],
        **{key: examples[key] for key in _KEYS},
        "organisms": sizes,
        "size": n_cells / sizes,
        "compactness": np.bincount(groups, members["own_neighbours"]) / n_cells,
    }


def _join(notes: list[Arrays], world: "Simulation") -> Arrays:
    columns = concatenated(notes, world)
    rules = world.heredity.traits["body_rule"].column(columns["body_rule"])
    return columns | {"band": named(world.climate.names, columns["band"]), "body_rule": rules}


TABLE = Table(
    "forms",
    "A row for each step, band and form that is alive there.",
    keys=("step", *_KEYS),
    columns={
        "step": WHOLE,
        "band": BAND,
        **dict.fromkeys(("level", "mind_level"), WHOLE),
        "body_rule": TEXT,
        "organisms": WHOLE,
        **dict.fromkeys(("size", "compactness"), NUMBER),
    },
    of_samples=_note,
    join=_join,
)
