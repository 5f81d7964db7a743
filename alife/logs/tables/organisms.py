"""Declare the tables that count organisms by kind: `levels`, `roles` and `forms`.

A form is a level, a mind level and a body rule.
"""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import (
    BAND,
    NUMBER,
    ROLE,
    STEP,
    TEXT,
    WHOLE,
    Table,
    concatenated,
    long_form,
    names_at,
)
from alife.organisms.traits.body_rule import form_numbers
from alife.terms import N_LEVELS, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples
    from alife.world.simulation import Simulation

_COUNTS = ("organisms", "body_cells")
_FORM_KEYS = ("band", "level", "mind_level", "body_rule")


def _levels_rows(samples: "Samples") -> Arrays:
    axes = {"step": samples.steps, "band": samples.bands, "level": np.arange(1, N_LEVELS + 1)}
    return long_form(axes, {name: samples.by_level[name] for name in _COUNTS})


LEVELS = Table(
    "levels",
    "A row for each step, band and level.",
    keys=("step", "band", "level"),
    columns={
        "step": STEP,
        "band": BAND.means("The band that the organisms are in."),
        "level": WHOLE.means("The organisms' level."),
        "organisms": WHOLE.means("The number of such organisms that are alive."),
        "body_cells": WHOLE.means(
            "The number of the band's cells that belong to bodies at this level."
        ),
    },
    of_samples=_levels_rows,
)


def _roles_rows(samples: "Samples") -> Arrays:
    table = samples.world.roles.table
    axes = {"step": samples.steps, "band": samples.bands, "role": names_at(table.names)}
    firsts = np.searchsorted(table.role_of_type, range(len(table.rows)))
    return long_form(axes, {"body_cells": np.add.reduceat(samples.by_type, firsts, axis=2)})


ROLES_TABLE = Table(
    "roles",
    "A row for each step, band and role, in a world with tissues.",
    keys=("step", "band", "role"),
    columns={
        "step": STEP,
        "band": BAND.means("The band that the cells are in."),
        "role": ROLE.means("The name of the [role](../model/tissues.md#roles)."),
        "body_cells": WHOLE.means("The number of body cells that have this role."),
    },
    of_samples=_roles_rows,
    is_kept=lambda scenario: scenario.organisms and scenario.organisms.tissues,
)


def _forms_note(samples: "Samples") -> Arrays:
    members = samples.members
    examples, groups, sizes = samples.groups(
        form_numbers(*(members[key] for key in _FORM_KEYS[1:])), members["band"]
    )
    n_cells = np.bincount(groups, members["n_cells"])
    return {
        "step": samples.steps[examples["sample"]],
        **{key: examples[key] for key in _FORM_KEYS},
        "organisms": sizes,
        "size": n_cells / sizes,
        "compactness": np.bincount(groups, members["own_neighbours"]) / n_cells,
    }


def _join_forms(notes: list[Arrays], world: "Simulation") -> Arrays:
    columns = concatenated(notes, world)
    rules = world.heredity.traits["body_rule"].column(columns["body_rule"])
    return columns | {"band": names_at(world.climate.names, columns["band"]), "body_rule": rules}


FORMS = Table(
    "forms",
    "A row for each step, band and form that is alive there.",
    keys=("step", *_FORM_KEYS),
    columns={
        "step": STEP,
        "band": BAND.means("The band that the organisms are in."),
        "level": WHOLE.means("The organisms' level."),
        "mind_level": WHOLE.means("The organisms' mind level, as in `lives`."),
        "body_rule": TEXT.means("The organisms' body rule, as in `lives`."),
        "organisms": WHOLE.means("The number of such organisms that are alive."),
        "size": NUMBER.means("The mean number of cells in their bodies."),
        "compactness": NUMBER.means(
            "The mean number of neighbours that their cells have in the same body. It is under 2 "
            "for a thread of cells, and 3.4 for a hexagon of seven. To average it over rows, "
            "weight it by `organisms * size`."
        ),
    },
    of_samples=_forms_note,
    join=_join_forms,
    remarks=[
        "A [form](../model/bodies.md) is a level, a mind level and a body rule together. There "
        "are no rows of zeros.",
    ],
)
