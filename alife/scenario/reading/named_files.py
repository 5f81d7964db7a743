"""The files that a scenario names: what it starts from, its maps, users' code and its data."""

from collections.abc import Callable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from alife.errors import InputError
from alife.scenario.reading.entries import field
from alife.scenario.reading.specimen_files import read_specimen
from alife.scenario.schema.geography import FILE_KEYS
from alife.scenario.schema.specimens import SpecimenKeys
from alife.scenario.written import full_path, like, place_of
from alife.values import flag_or_none, plain_key

Relocate = Callable[[str], str]
RelocateMap = Callable[[tuple[str, ...], str], str]  # which is also told the key

_NAME_CODE = {"learners", "learner", "reference", "mechanisms"}  # these can name a class
_SPECIMENS = (("place", "specimen"), ("start", "specimens"))


def relocate_files(document: Any, relocate: Relocate) -> Any:
    """A copy of a scenario document in which each file's path has gone through `relocate`.

    A specimen's file is read instead, and nothing in a specimen is taken for a path.
    A branch finds its maps in its checkpoint, so it keeps only their names.
    """
    start = field(document, "start") if isinstance(document, Mapping) else None
    is_branch = isinstance(start, Mapping) and field(start, "from") is not None
    of_maps = file_name if is_branch else relocate
    return _relocated(document, relocate, lambda _, path: of_maps(path), ())


def relocate_maps(document: Any, relocate: RelocateMap) -> Any:
    """Return a copy of a scenario document in which only the maps have gone through `relocate`."""
    return _relocated(document, lambda path: path, relocate, ())


def file_name(path: str) -> str:
    """As written on any system."""
    return PureWindowsPath(path).name


def _relocated(node: Any, relocate: Relocate, of_maps: RelocateMap, keys: tuple[str, ...]) -> Any:
    if keys[-2:] in _SPECIMENS and not isinstance(node, list | tuple):
        return _specimen(node)
    if isinstance(node, Mapping):
        return {
            _relocate_code(key, relocate): _relocated(
                value, relocate, of_maps, (*keys, *map(plain_key, str(key).split(".")))
            )
            for key, value in node.items()
        }
    if isinstance(node, list | tuple):
        return [_relocated(item, relocate, of_maps, keys) for item in node]
    if isinstance(node, str | Path):
        path = node if isinstance(node, str) else str(node)
        if keys[-2:] == ("start", "pattern") or keys == ("start", "from"):
            return relocate(path)
        if keys[:-1] in (("files",), ("sweep", "files"), ("sweep", "cross", "files")):
            return relocate(path)
        if _names_a_map(keys) and flag_or_none(path) is not False:
            return of_maps(keys, path)
    if _NAME_CODE.intersection(keys) and keys[-1] != "label":
        return _relocate_code(node, relocate)
    return node


def _names_a_map(keys: tuple[str, ...]) -> bool:
    is_in_a_list = keys[-3:-2] in (("climate",), ("regions",))  # where that can be a name
    return keys[-2:-1] == ("geography",) and keys[-1] in FILE_KEYS and not is_in_a_list


def _specimen(given: Any) -> Any:
    if isinstance(given, str | Path) and flag_or_none(given) is not False:
        given = read_specimen(given, SpecimenKeys)
    return given.model_dump() if isinstance(given, SpecimenKeys) else given


def _relocate_code(name: Any, relocate: Relocate) -> Any:
    if not isinstance(name, str) or ".py:" not in name:
        return name
    file, _, class_name = name.rpartition(":")
    return like(name, f"{relocate(like(name, file))}:{class_name}")


def find_file(written: str) -> str:
    """The absolute path of a file that must exist."""
    try:
        path = full_path(written)
        found = path.is_file()
    except (OSError, ValueError, RuntimeError):
        raise InputError(f'{place_of(written)}"{written[:60]}" cannot be a path.') from None
    if not found:
        raise InputError(
            f'{place_of(written)}there is no file "{path}". '
            "A path starts from the folder of the scenario that names it."
        )
    return like(written, str(path.resolve()))
