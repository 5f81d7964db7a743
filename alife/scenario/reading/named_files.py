"""Find the files that a scenario names: its start, maps, specimens, code and data.

A specimen's file is read into the scenario, so the file itself need not travel with it.
"""

from collections.abc import Callable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.keys.geography import FILE_KEYS
from alife.scenario.keys.specimens import SpecimenKeys
from alife.scenario.reading.layers import get_key
from alife.scenario.reading.messages import Kind, validate_section
from alife.scenario.reading.yaml_text import parse_document, well_formed
from alife.scenario.written import full_path, located_like, place_of
from alife.store.files import decode, read_limited
from alife.values import flag_or_none, plain_key

MAX_BYTES = 2**20
ZOO = Path(__file__).parents[2] / "world" / "specimens" / "zoo"

Relocate = Callable[[str], str]
RelocateMap = Callable[[tuple[str, ...], str], str]  # which is also told the key

_NAME_CODE = {"learners", "learner", "reference", "mechanisms"}  # these can name a class
_SPECIMENS = (("place", "specimen"), ("start", "specimens"))


def zoo_names() -> list[str]:
    return sorted(path.stem for path in ZOO.glob("*.yaml"))


def read_specimen(given: str | Path, kind: type[Kind]) -> Kind:
    """Read a specimen, given the path of its file or its name in the zoo."""
    path = _find(given)
    return parse_specimen(decode(read_limited(path, MAX_BYTES)), path, kind)


def parse_specimen(text: str, path: Path, kind: type[Kind]) -> Kind:
    """Parse a specimen's text. `path` only gives it a default name, and is shown in messages."""
    document = parse_document(text, str(path), path.parent)
    keys = list(map(plain_key, document)) if isinstance(document, dict) else []
    if "body" not in keys:
        raise InputError(
            f"{path} is no specimen, since it has no `body`. "
            "Make one with: alife export DIR specimen --out NAME.yaml"
        )
    name = {} if "name" in keys else {"name": well_formed(path.stem[:100])}
    return validate_section(kind, document | name)


def _find(given: str | Path) -> Path:
    try:
        path = full_path(given)
        if path.is_file():
            return path
    except (OSError, ValueError, RuntimeError):
        raise InputError(f'{place_of(given)}"{str(given)[:60]}" cannot be a path.') from None
    if (name := str(given).strip().lower()) in zoo_names():
        return ZOO / f"{name}.yaml"
    raise InputError(
        f'{place_of(given)}there is no file "{path}", and no such specimen in the zoo. '
        + suggest(name, zoo_names())
    )


def relocate_files(document: Any, relocate: Relocate) -> Any:
    """Copy a scenario's keys, passing the path of each file through the function `relocate`.

    A specimen's file is read into the copy instead, and nothing in a specimen is taken for a path.
    A scenario that goes on from a checkpoint finds its maps there, so it keeps only their names.
    """
    start = get_key(document, "start") if isinstance(document, Mapping) else None
    is_branch = isinstance(start, Mapping) and get_key(start, "from") is not None
    of_maps = file_name if is_branch else relocate
    return _relocated(document, relocate, lambda _, path: of_maps(path), ())


def relocate_maps(document: Any, relocate: RelocateMap) -> Any:
    """Copy a scenario's keys, passing the path of each map file through the function `relocate`."""
    return _relocated(document, lambda path: path, relocate, ())


def file_name(path: str) -> str:
    """Return the last part of a path that was written on any system."""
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
    if keys == ("formulas", "path") or (_NAME_CODE.intersection(keys) and keys[-1] != "label"):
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
    return located_like(name, f"{relocate(located_like(name, file))}:{class_name}")


def find_file(written: str) -> str:
    """Return the absolute path of a file that a scenario names, or refuse it if there is none."""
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
    return located_like(written, str(path.resolve()))
