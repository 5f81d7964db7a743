"""Generate the manual's reference pages from the source. Each module makes those of one subject."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

REFERENCE = Path(__file__).parents[1] / "reference"
NOTICE = "<!-- This page is generated from the source. To renew it, run `make reference`. -->\n"


def all_pages() -> dict[Path, str]:
    """Return the text of every generated page, by its path."""
    names = [each.name for each in iter_modules(__path__) if not each.name.startswith("_")]
    modules = [import_module(f"{__name__}.{name}") for name in names]
    return {REFERENCE / n: NOTICE + text for each in modules for n, text in each.pages().items()}
