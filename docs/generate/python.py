"""Generate the reference of the Python interface from the docstrings."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from docs.generate._api import MODULES, Entry, entry_of
from docs.generate._markdown import anchor, page, table, with_page_links


class Page(NamedTuple):
    """A Page has a title, an opening, and the full names of what it describes, in order."""

    title: str
    opening: str
    paths: list[str]


def _in(module: str, names: str) -> list[str]:
    return [f"{module}.{name}" for name in names.split()]


PAGES = {
    "python.md": Page(
        "Running and reading",
        "The rest of this page describes the names with which you run scenarios and read their "
        "results, and the errors that alife raises.",
        _in("alife", "run evaluate load load_scenario compare effects Results Scenario")
        + _in("alife", "AlifeError InputError LearnerError MechanismError"),
    ),
    "python-world.md": Page(
        "Worlds and organisms",
        "This page describes the names with which you step one world, look at it and change it. "
        "What `World` and `Organism` inherit from Mesa is left out. For examples, see "
        "docs/guides/python.md.",
        _in("alife", "World Organism Specimen parallel_env") + _in("alife.web", "page Map"),
    ),
    "python-extending.md": Page(
        "Learners and mechanisms",
        "This page describes the classes with which you write a learner or a mechanism of your "
        "own. docs/reference/extensions.md explains the ideas behind them.",
        _in("alife", "Learner Turn Outcome Mechanism Now")
        + _in("alife.mechanisms.happenings", "Bites Births Deaths")
        + _in("alife", "State Setting Field Action File FEATURES"),
    ),
    "python-lab.md": Page(
        "The Life lab",
        "This page describes `alife.lab`, which runs, classifies and collides patterns of Life, "
        "and crosses and breeds rules. Import it with `from alife import lab`. For examples, see "
        "docs/guides/patterns.md and docs/guides/breeding.md.",
        _in("alife.lab", "Pattern load_pattern parse_pattern catalogue write_pattern")
        + _in("alife.lab", "format_pattern shifted turned combine run classify Classification")
        + _in("alife.lab", "collide collision Rule load_rule write_rule format_rule cross breed")
        + _in("alife.lab", "Bred apply_rule read_image write_image sample_page add_noise"),
    ),
}

OVERVIEW = """
# The Python interface

This page lists every public name of alife, with a link to its description. Most come with
`import alife`. The others need `import alife.lab` or `import alife.web`. Anything that is not
listed is internal.

Arrays are NumPy's. `bool[row, column]` stands for an array of booleans whose first index is the
row and whose second is the column. In a signature, the arguments after `*` must be given by name.
"""

_HOME = {path: name for name, each in PAGES.items() for path in each.paths}
_CLASSES = {name: path for path in _HOME if (name := path.rpartition(".")[2])[0].isupper()}


def pages() -> dict[str, str]:
    texts = {}
    for name, each in PAGES.items():
        sections = [block for path in each.paths for block in _section(path)]
        if name == "python.md":
            top = [OVERVIEW, _index(), each.opening]
        else:
            opening = f"{each.opening} docs/reference/python.md lists every public name."
            top = [
                f"# Python: {each.title[0].lower()}{each.title[1:]}",
                textwrap.fill(opening, 100),
            ]
        texts[name] = with_page_links(page(*top, *sections))
    return texts


def _index() -> str:
    rows = []
    for name, each in PAGES.items():
        links = (f"[`{_short(path)}`]({_address(path, 'python.md')})" for path in each.paths)
        title = each.title if name == "python.md" else f"[{each.title}]({name})"
        rows.append((title, ", ".join(links)))
    return table(("Subject", "Names"), rows)


def _short(path: str) -> str:
    """Return a name as one writes it after `alife.`, or alone if no public module exports it."""
    module, _, name = path.rpartition(".")
    return path.removeprefix("alife.") if module in MODULES else name


def _address(path: str, here: str, member: str = "") -> str:
    home = _HOME[path]
    return f"{'' if home == here else home}#{anchor(path.rpartition('.')[2] + member)}"


def _section(path: str) -> Iterator[str]:
    """Yield the blocks that describe one public name and its members."""
    entry = entry_of(path)
    yield f"## {entry.name}"
    yield _signature(path, entry)
    yield _linked(entry.doc, path)
    if entry.keys:
        yield textwrap.fill(f"The keys are {', '.join(f'`{key}`' for key in entry.keys)}.", 100)
    if attributes := [each for each in entry.members if each.parameters is None]:
        rows = ((f"`{each.name}`", _linked(_as_meaning(each.doc), path)) for each in attributes)
        yield table(("Attribute", "Meaning"), rows)
    for method in (each for each in entry.members if each.parameters is not None):
        yield f"### {entry.name}.{method.name}"
        yield _signature(f"{path}." * method.is_class_method + method.name, method)
        yield _linked(method.doc, path)


def _signature(name: str, entry: Entry) -> str:
    if entry.parameters is None:
        return ""
    call = f"{name}({', '.join(entry.parameters)})"
    return f"```text\n{textwrap.fill(call, 80, subsequent_indent='    ')}\n```"


def _as_meaning(doc: str) -> str:
    """Drop the "Return" with which a property's docstring begins, since it is not called."""
    text = doc.removeprefix("Return ")
    return text[:1].upper() + text[1:]


def _linked(doc: str, own: str) -> str:
    """Link the first mention of each other public name in the docstring of `own` or its member.

    A mention is a class's bare name, or code such as `alife.load` or `Results.measure`.
    """
    seen = {own}

    def link(found: re.Match[str]) -> str:
        code, word = found[1], found[2]
        owner, _, member = (code or "").partition(".")
        if code in _HOME:
            path, member = code, ""
        elif (word or owner) in _CLASSES:
            path = _CLASSES[word or owner]
        else:
            return found[0]
        if path + member in seen:
            return found[0]
        seen.add(path + member)
        return f"[{found[0]}]({_address(path, _HOME[own], member)})"

    return re.sub(r"`([^`]+)`|\b([A-Z]\w+)\b", link, doc)
