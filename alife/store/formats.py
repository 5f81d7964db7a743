"""Define the versions of the stored formats, and the migrations from each to the next.

A migration is frozen once its version is released, so it spells out names and imports none.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alife.errors import InputError
from alife.store.files import damaged
from alife.store.old_scenarios import (
    header_with_positions,
    scenario_with_positions,
    with_old_defaults,
)
from alife.terms import Arrays

Json = dict[str, Any]

# A part of `lives` may have empty columns for other runs' genes. This key of its metadata then
# lists the columns that are its own.
OWN_COLUMNS = b"alife.columns"
# Raise this with any change to what a seed gives. Formats 1 to 3 were all written under laws 1.
LAWS_VERSION = 3


class SameAs(NamedTuple):
    """This tells a migration to fill a table's new column, in older rows, by copying `column`."""

    column: str


class Migration(NamedTuple):
    """A migration holds the changes that turn one format version's files into the next one's."""

    header: Json = {}  # what the next version adds to a checkpoint's, with its value in older ones
    timeline: Callable[[Json], Json] = lambda header: header  # a header's changes and ramps
    checkpoint: Callable[[Arrays], Arrays] = lambda arrays: arrays
    field: Callable[[Arrays], Arrays] = lambda arrays: arrays
    manifest: Callable[[Json], Json] = lambda manifest: manifest
    scenario: Callable[[Json], Json] = lambda scenario: scenario
    # By table, the columns that the next version adds, with their value in older rows, or None.
    new_columns: Mapping[str, Mapping[str, Any]] = {}


def _checkpoint_from_1(arrays: Arrays) -> Arrays:
    """Upgrade a checkpoint's arrays from format 1, which had no mind levels or body rules.

    Each organism gets a mind level equal to its level, and no body rule.
    """
    if (levels := arrays.get("organisms/level")) is not None:
        no_rule = np.full_like(levels, -1)
        arrays = arrays | {"organisms/mind_level": levels, "organisms/body_rule": no_rule}
    return _with_wider_books(arrays)


def _with_wider_books(arrays: Arrays) -> Arrays:
    """Return a checkpoint's arrays with zeros for the ledger's totals that format 1 lacked.

    These are two more origins of birth, two more causes of death, and the energy fed and charged.
    """
    arrays = dict(arrays)
    for books in ("books", "log/books"):
        if f"{books}/born" in arrays:
            for counts in ("births", "deaths"):
                arrays[f"{books}/{counts}"] = np.pad(arrays[f"{books}/{counts}"], ((0, 0), (0, 2)))
            for flow in ("fed", "charged"):
                arrays[f"{books}/{flow}"] = np.zeros_like(arrays[f"{books}/born"])
    return arrays


def _checkpoint_from_2(arrays: Arrays) -> Arrays:
    """Upgrade a checkpoint's arrays from format 2, which left stale data in one of them.

    The unused entries of each organism's recent moves are set to zero.
    """
    if (recent := arrays.get("organisms/recent")) is None:
        return arrays
    is_made = np.arange(recent.shape[1]) < arrays["organisms/n_recent"][:, None]
    return arrays | {"organisms/recent": np.where(is_made[..., None], recent, np.float32(0))}


def _field_from_2(arrays: Arrays) -> Arrays:
    """Upgrade a run's `field.npz` from format 2, by renaming one of its arrays.

    What was stored as `band_of_row` is what is now called `climate_of_row`.
    """
    return {"climate_of_row" if name == "band_of_row" else name: a for name, a in arrays.items()}


def _checkpoint_from_3(arrays: Arrays) -> Arrays:
    """Upgrade a checkpoint's arrays from format 3, which had five roles and no conversions.

    A cell held its role and above that its kind, and now holds the number of its cell type.
    """
    arrays = dict(arrays)
    for books in ("books", "log/books"):
        if f"{books}/born" in arrays:
            arrays[f"{books}/converted"] = np.zeros_like(arrays[f"{books}/born"])
    if (roles := arrays.pop("roles", None)) is not None:
        types = np.array([0, 1, 2, 6, 7, 99, 99, 99], np.int8)[roles & 7] + (roles >> 3)
        arrays["cell_types"] = np.where(roles < 0, roles, types)
    return arrays


# The migrations, by the version that each starts from.
MIGRATIONS = {
    1: Migration(
        header={"changes": {}, "ramps": {}, "invaders": []},
        checkpoint=_checkpoint_from_1,
        new_columns={
            "bands": {
                "births_placed": 0,
                "births_replaced": 0,
                "deaths_killed": 0,
                "deaths_aged": 0,
                "in_fed": 0.0,
                "out_charged": 0.0,
            },
            "lives": {"mind_level": SameAs("level"), "gene_marker": None},
        },
    ),
    2: Migration(
        header={"calendar": {"step": 0, "part": 0.0}, "bands": None},
        checkpoint=_checkpoint_from_2,
        field=_field_from_2,
    ),
    3: Migration(
        header={"laws": 1},
        manifest=lambda manifest: manifest | {"laws": 1},
        checkpoint=_checkpoint_from_3,
        new_columns={
            # Readers work out the habitable cells from each run's field and events.
            "latitudes": {"habitable_cells": None},
            **{n: {"habitable_cells": None, "in_converted": 0.0} for n in ("bands", "regions")},
            "organisms": dict.fromkeys(
                ("latitude", "longitude", "band", "region", "learner", "species")
            ),
        },
        timeline=header_with_positions,
        scenario=lambda scenario: scenario_with_positions(with_old_defaults(scenario)),
    ),
}
FORMAT_VERSION = len(MIGRATIONS) + 1  # of run folders and checkpoints


def check_format(version: object, maker: object, path: Path) -> None:
    """Refuse a file whose format version is not valid, or is newer than this alife reads.

    `maker` is the version of alife that wrote it, if the file says.
    """
    if not isinstance(version, int) or version < 1:
        raise damaged(path)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this alife reads up to version "
            f"{FORMAT_VERSION}. It was written by {f'alife {maker}, ' if maker else ''}a newer "
            "release: upgrade alife to open it."
        )


def migrate_header(header: Json) -> Json:
    """Upgrade the JSON header of a checkpoint or a run's `field.npz` to the current format."""
    if header.get("kind") == "checkpoint":
        for version in range(header["format"], FORMAT_VERSION):
            header = MIGRATIONS[version].timeline(header | MIGRATIONS[version].header)
        header = header | {"scenario": migrate_scenario(header["scenario"], header["format"])}
    return header | {"format": FORMAT_VERSION}


def migrate_archive(header: Json, arrays: Arrays) -> tuple[Json, Arrays]:
    """Upgrade the header and arrays of a checkpoint or a `field.npz` to the current format."""
    for version in range(header["format"], FORMAT_VERSION):
        migration = MIGRATIONS[version]
        arrays = (migration.field if header.get("kind") == "field" else migration.checkpoint)(
            arrays
        )
    return migrate_header(header), arrays


def migrate_scenario(scenario: Json, version: int) -> Json:
    """Return a scenario's keys, stored in format `version`, upgraded to today's format."""
    for each in range(version, FORMAT_VERSION):
        scenario = MIGRATIONS[each].scenario(scenario)
    return scenario


def migrate_manifest(manifest: Json) -> Json:
    """Upgrade the contents of a run folder's manifest, `batch.json`, to the current format.

    The scenarios as they were written are kept under the key `as_stored`. The key `format` stays
    what it was, since the folder's other files have not changed.
    """
    for version in range(manifest["format"], FORMAT_VERSION):
        manifest = MIGRATIONS[version].manifest(manifest)
    variants = [
        entry | {"resolved": migrate_scenario(entry["resolved"], manifest["format"])}
        for entry in manifest["variants"]
    ]
    as_stored = [entry["resolved"] for entry in manifest["variants"]]
    return manifest | {"variants": variants, "as_stored": as_stored}


def columns_added_to(table: str) -> dict[str, Any]:
    """Return the columns that later formats added to a table, each with its value in older rows.

    A run that was extended by a later release has both older and newer parts.
    """
    added = (migration.new_columns.get(table, {}) for migration in MIGRATIONS.values())
    return {name: value for columns in added for name, value in columns.items()}
