"""The versions of the stored formats, and the chain of migrations from each to the next.

A migration is frozen once its version is released, so it spells out names and imports none.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alife.errors import InputError
from alife.files.disk import damaged
from alife.files.old_defaults import with_old_defaults
from alife.files.old_positions import header_with_positions, scenario_with_positions
from alife.terms import Arrays

Json = dict[str, Any]

# In the metadata of a part of `lives` with columns that only other runs have values in: the rest.
OWN_COLUMNS = b"alife.columns"
# Raise this with any change to what a seed gives. Formats 1 to 3 were all written under laws 1.
LAWS_VERSION = 3


class SameAs(NamedTuple):
    """In older rows, a new column has the values of this one."""

    column: str


class Migration(NamedTuple):
    """How to read one version's files as the next one's."""

    header: Json = {}  # what the next version adds to a checkpoint's, with its value in older ones
    timeline: Callable[[Json], Json] = lambda header: header  # a header's changes and ramps
    checkpoint: Callable[[Arrays], Arrays] = lambda arrays: arrays
    field: Callable[[Arrays], Arrays] = lambda arrays: arrays
    manifest: Callable[[Json], Json] = lambda manifest: manifest
    scenario: Callable[[Json], Json] = lambda scenario: scenario
    # By table, the columns that the next version adds, with their value in older rows, or None.
    new_columns: Mapping[str, Mapping[str, Any]] = {}


def _checkpoint_from_1(arrays: Arrays) -> Arrays:
    """In version 1 a world had one ladder and no body rules."""
    if (levels := arrays.get("organisms/level")) is not None:
        no_rule = np.full_like(levels, -1)
        arrays = arrays | {"organisms/mind_level": levels, "organisms/body_rule": no_rule}
    return _with_wider_books(arrays)


def _with_wider_books(arrays: Arrays) -> Arrays:
    """Version 2 also counts two more origins and causes of death, and energy fed and charged."""
    arrays = dict(arrays)
    for books in ("books", "log/books"):
        if f"{books}/born" in arrays:
            for counts in ("births", "deaths"):
                arrays[f"{books}/{counts}"] = np.pad(arrays[f"{books}/{counts}"], ((0, 0), (0, 2)))
            for flow in ("fed", "charged"):
                arrays[f"{books}/{flow}"] = np.zeros_like(arrays[f"{books}/born"])
    return arrays


def _checkpoint_from_2(arrays: Arrays) -> Arrays:
    """Up to version 2, the places for moves that were never made held whatever had been there."""
    if (recent := arrays.get("organisms/recent")) is None:
        return arrays
    is_made = np.arange(recent.shape[1]) < arrays["organisms/n_recent"][:, None]
    return arrays | {"organisms/recent": np.where(is_made[..., None], recent, np.float32(0))}


def _field_from_2(arrays: Arrays) -> Arrays:
    """What it called each row's band was the band whose climate the row had."""
    return {"climate_of_row" if name == "band_of_row" else name: a for name, a in arrays.items()}


# By the version that each starts from.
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
        # Readers work these out from each run's field and events.
        new_columns={name: {"habitable_cells": None} for name in ("bands", "latitudes", "regions")},
        timeline=header_with_positions,
        scenario=lambda scenario: scenario_with_positions(with_old_defaults(scenario)),
    ),
}
FORMAT_VERSION = len(MIGRATIONS) + 1  # of run folders and checkpoints


def check_format(version: object, maker: object, path: Path) -> None:
    """`maker` is the version of alife that wrote it, if the file says."""
    if not isinstance(version, int) or version < 1:
        raise damaged(path)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this alife reads up to version "
            f"{FORMAT_VERSION}. It was written by {f'alife {maker}, ' if maker else ''}a newer "
            "release: upgrade alife to open it."
        )


def migrate_header(header: Json) -> Json:
    if header.get("kind") == "checkpoint":
        for version in range(header["format"], FORMAT_VERSION):
            header = MIGRATIONS[version].timeline(header | MIGRATIONS[version].header)
        header = header | {"scenario": migrate_scenario(header["scenario"], header["format"])}
    return header | {"format": FORMAT_VERSION}


def migrate_archive(header: Json, arrays: Arrays) -> tuple[Json, Arrays]:
    for version in range(header["format"], FORMAT_VERSION):
        migration = MIGRATIONS[version]
        arrays = (migration.field if header.get("kind") == "field" else migration.checkpoint)(
            arrays
        )
    return migrate_header(header), arrays


def migrate_scenario(scenario: Json, version: int) -> Json:
    """Return a scenario that was stored in this format version as today's would store it."""
    for each in range(version, FORMAT_VERSION):
        scenario = MIGRATIONS[each].scenario(scenario)
    return scenario


def migrate_manifest(manifest: Json) -> Json:
    """Return a manifest in today's form, with its scenarios as they were under `as_stored`.

    Its `format` stays what it was, since the folder's other files have not changed.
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
    """Those that an older part may lack, with their values. An extended run has parts of both."""
    added = (migration.new_columns.get(table, {}) for migration in MIGRATIONS.values())
    return {name: value for columns in added for name, value in columns.items()}
