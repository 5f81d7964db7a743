"""Read the public names of alife, with their members, signatures and docstrings.

Griffe reads the source, which alone has the docstrings of attributes. The live objects are needed
too, since many properties are made by functions as their modules load.
"""

import inspect
import json
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import griffe

import alife

MODULES = ("alife", "alife.lab", "alife.web")

# Users call these classes. They are handed the others, or subclass them.
CONSTRUCTED = {"World", "State", "Setting", "Field", "Action", "File", "Pattern", "Rule"}

# These members are not for users: they are Mesa's or pydantic's, or serve other modules of alife.
LEFT_OUT = {
    "World": {"agent_types", "agents_by_type", "observe", "register_agent", "remove_all_agents"},
    "Scenario": {"band_rows", "expand", "notes", "with_notes"},
    "Specimen": {
        *("cells", "check", "declarations_of", "expand"),
        *("has_substances", "lacking_in", "mind", "role_table"),
    },
}

# A tuple cannot carry a docstring.
FEATURES = (
    "FEATURES is a tuple of the names of what every learner sees in each direction, in the order "
    "of `turn.observations`. docs/model/learners.md#features defines them.\n\n"
    f"They are {', '.join(f'`{name}`' for name in alife.FEATURES)}."
)


class Entry(NamedTuple):
    """An Entry describes one public function, class, method, attribute or constant."""

    name: str
    doc: str
    parameters: tuple[str, ...] | None = None  # as they are written, if it is to be called
    members: tuple["Entry", ...] = ()
    is_class_method: bool = False
    keys: tuple[str, ...] = ()  # attributes that are the keys of a file, which has its own page


def public_names() -> list[str]:
    """Return the full name of everything that the public modules export."""
    return [f"{module}.{name}" for module in MODULES for name in import_module(module).__all__]


def entry_of(path: str) -> Entry:
    """Describe the function, class or constant that has this full name."""
    module, _, name = path.rpartition(".")
    value = getattr(import_module(module), name)
    if value is alife.FEATURES:
        return Entry(name, FEATURES)
    if not inspect.isclass(value):
        return Entry(name, _doc_of(inspect.unwrap(value)), _parameters(value))
    doc, keys = _written(value).docstring, tuple(getattr(value, "model_fields", ()))
    text = doc.value if doc else ""  # `__doc__` would be made up for a dataclass that has none
    parameters = _parameters(value) if name in CONSTRUCTED else None
    arguments = {each.partition("=")[0] for each in parameters or ()}
    members = (
        each
        for each in _members(value)
        if each.name not in {*keys, *LEFT_OUT.get(name, ())}
        and (each.doc or each.name not in arguments or f"`{each.name}`" not in text)
    )
    return Entry(name, text, parameters, tuple(members), keys=keys)


@cache
def _package() -> griffe.Module:
    root = Path(alife.__file__).parents[1]
    return griffe.load("alife", search_paths=[root], allow_inspection=False)


def _written(kind: type) -> griffe.Class | None:
    """Return what the source says of a class, or None for one that is made by a function."""
    module = _package()[kind.__module__.removeprefix("alife.")]
    found = module.members.get(kind.__name__)
    return found if isinstance(found, griffe.Class) else None


def _members(kind: type) -> Iterator[Entry]:
    """Yield the public members that a class defines, or inherits from another class of alife."""
    docs: dict[str, str] = {}
    for owner in reversed(kind.__mro__):
        if owner.__module__.startswith("alife."):
            written = getattr(_written(owner), "members", {})
            for name in {**written, **vars(owner)}:
                doc = getattr(written.get(name), "docstring", None)
                own = doc.value if doc else _doc_of(vars(owner).get(name))
                docs[name] = own or docs.get(name, "")
    for name, doc in docs.items():
        if not name.startswith(("_", "model_")):  # the latter are pydantic's
            value = getattr(kind, name, None)
            is_bound = inspect.ismethod(value)
            parameters = _parameters(value) if is_bound or inspect.isfunction(value) else None
            yield Entry(name, doc, parameters, is_class_method=is_bound)


def _doc_of(value: Any) -> str:
    """Return the docstring of a function or a property. Other values have only their type's."""
    has_own = inspect.isfunction(value) or isinstance(value, property | cached_property)
    return inspect.cleandoc(value.__doc__ or "") if has_own else ""


def _parameters(function: Any) -> tuple[str, ...]:
    """Return a function's parameters as they are written, with defaults but no annotations."""
    words: list[str] = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        default = "" if each.default is each.empty else f"={_literal(each.default)}"
        words.append(stars + each.name + default)
    return tuple(word for word in words if word != "self")


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    return str(value) if value is None or isinstance(value, bool) else json.dumps(value)
