"""The DejaVu typefaces, which come with Matplotlib and so are the same on every system."""

from importlib.util import find_spec
from pathlib import Path

PLAIN, BOLD, MONO = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"


def font_file(face: str) -> Path:
    spec = find_spec("matplotlib")  # finding it is quick, and importing it is not
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{face}.ttf"


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
