"""Reading a specimen's file. A scenario holds what it says, so the file need not travel."""

from pathlib import Path

from alife.errors import InputError, suggest
from alife.files.text import decode, read_limited
from alife.scenario.reading.messages import Kind, validate_section
from alife.scenario.reading.yaml_text import parse_document, well_formed
from alife.scenario.written import full_path, place_of
from alife.values import plain_key

MAX_BYTES = 2**20
ZOO = Path(__file__).parents[2] / "specimens" / "zoo"


def zoo_names() -> list[str]:
    return sorted(path.stem for path in ZOO.glob("*.yaml"))


def read_specimen(given: str | Path, kind: type[Kind]) -> Kind:
    """`given` is a path, or the name of one in the zoo."""
    path = _find(given)
    return parse_specimen(decode(read_limited(path, MAX_BYTES)), path, kind)


def parse_specimen(text: str, path: Path, kind: type[Kind]) -> Kind:
    """`path` is only for its name, and for messages."""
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
