"""Who is alive, by form: a level, a mind level and a body rule."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import BAND, NUMBER, TEXT, WHOLE, Table, concatenated
from alife.rules.body import form_numbers
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample
    from alife.model.simulation import Simulation

_KEYS = ("band", "level", "mind_level", "body_rule")


def _note(sample: "Sample") -> Arrays:
    organisms, n_bands = sample.world.population.organisms, len(sample.bands)
    forms = form_numbers(*(organisms[key] for key in _KEYS[1:])) * n_bands + organisms["band"]
    _, firsts, groups, counts = np.unique_all(forms)
    n_cells = np.bincount(groups, organisms["n_cells"])
    return {
        "step": np.full(len(counts), sample.step),
        **{key: organisms[key][firsts] for key in _KEYS},
        "organisms": counts,
        "size": n_cells / counts,
        "compactness": np.bincount(groups, sample.own_neighbours) / n_cells,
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
    at_logged_step=_note,
    join=_join,
)
