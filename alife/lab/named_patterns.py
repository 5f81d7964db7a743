"""Load the named patterns that come with alife. Each is an RLE file that says what it does."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import MappingProxyType

from alife.automaton.patterns.files import parse_pattern, read_pattern
from alife.automaton.patterns.pattern import Pattern
from alife.errors import InputError, suggest
from alife.store.files import as_path


@cache
def _texts() -> dict[str, str]:
    entries = (files("alife.lab") / "entries").iterdir()
    texts = {
        entry.name.removesuffix(".rle"): entry.read_text(encoding="utf-8")
        for entry in entries
        if entry.name.endswith(".rle")
    }
    return dict(sorted(texts.items()))


@cache
def catalogue() -> Mapping[str, Pattern]:
    """Return all the patterns that come with alife, as a mapping from names to Patterns.

    Each one's `author` credits its discoverer, and its `comments` describe it.
    """
    return MappingProxyType({name: parse_pattern(text) for name, text in _texts().items()})


def load_pattern(source: Path | str, rule: str | None = None) -> Pattern:
    """Return the Pattern in a file, or one from the catalogue.

    - `source` is the path of a file, in any format that docs/reference/lab.md lists. If there is no
      such file, it is a name from the catalogue, such as `glider`.
    - `rule` is a rule, such as `B36/S23`, to use in place of the pattern's own.
    """
    path, name = as_path(source), str(source).lower()
    try:
        is_there = path.exists() and not (path.is_dir() and name in _texts())
    except OSError:
        is_there = True  # reading it will say what is wrong
    if is_there or path.suffix or len(path.parts) > 1:
        return read_pattern(path, rule)
    if name not in _texts():
        raise InputError(
            f'there is no file or catalogue entry named "{source}". {suggest(name, _texts())}'
        )
    return parse_pattern(_texts()[name], rule, name)
