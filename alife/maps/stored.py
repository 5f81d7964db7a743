"""The map that a branch finds in its checkpoint, and whether a file holds that same map."""

from pathlib import Path

import numpy as np

from alife.errors import InputError
from alife.files.archive import from_archive
from alife.files.disk import damaged, read_file
from alife.maps.atlas import Atlas, atlas_of
from alife.scenario.schema.geography import FILE_KEYS
from alife.scenario.schema.scenario import Scenario
from alife.scenario.written import place_of
from alife.store.layout import STATE


def atlas_under(scenario: Scenario) -> Atlas | None:
    """Return the atlas that a scenario's world lies on. A branch has its stored world's."""
    if not (scenario.start.from_ and scenario.geography):
        return atlas_of(scenario)
    path = Path(scenario.start.checkpoint_of(0))
    _, arrays = from_archive(read_file(path), path)
    try:
        return Atlas(*(arrays[f"land/{name}"] for name in Atlas._fields))
    except KeyError:
        raise damaged(path) from None


def check_maps_are_stored(branch: Scenario) -> None:
    """Refuse a branch that names a file with another map than its stored world's."""
    for (*_, key), file in branch.notes.maps.items():
        if not (_is_the_stored_file(branch, key, file) or _gives_the_same_cells(branch, key, file)):
            raise InputError(
                f"{place_of(file)}geography.{key}: {file} is not the map that the stored world "
                "lies on, and a living world keeps its map. Leave this key out or, to use that "
                "file, start a new world."
            )


def _is_the_stored_file(branch: Scenario, key: str, file: str) -> bool:
    """A run folder keeps a copy, which tells even if another release read it into other cells."""
    checkpoint = Path(branch.start.checkpoint_of(0))
    copy = checkpoint.with_name(getattr(branch.geography, key))
    is_in_a_run = checkpoint.parent.parent.name == STATE and copy.is_file()
    return is_in_a_run and read_file(copy) == read_file(Path(file))


def _gives_the_same_cells(branch: Scenario, key: str, file: str) -> bool:
    assert branch.geography
    alone = dict.fromkeys(FILE_KEYS) | {key: file} | ({} if key == "map" else {"regions": ()})
    geography, layer = branch.geography.model_copy(update=alone), key.replace("map", "regions")
    try:
        read = atlas_of(branch.model_copy(update={"geography": geography}))
    except InputError:  # it does not even fit the stored world's regions
        return False
    return np.array_equal(getattr(read, layer), getattr(atlas_under(branch), layer))
