"""Load the class of a learner or mechanism by name, and check what it declares."""

import hashlib
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from alife.errors import InputError, suggest
from alife.extensions.calling import describe_failure
from alife.extensions.declarations import File, State
from alife.settings import Setting, Switch
from alife.store import trust
from alife.store.files import read_limited

FILE_MODULE = "alife_extension_"  # how the name of a `file.py`'s module begins

Kind = TypeVar("Kind")

_copies = ContextVar[Mapping[str, Any] | None]("copies", default=None)


@contextmanager
def using_copies(classes: Mapping[str, type]) -> Iterator[None]:
    """Make a run use ready-made copies of a user's classes, instead of loading them by name.

    Within the block, `find_class` returns these copies. `classes` maps the `class_key` of each
    class's name to its copy.
    """
    token = _copies.set(classes)
    try:
        yield
    finally:
        _copies.reset(token)


def class_key(name: str) -> str:
    """Return a name for `file.py:Class` or `module:Class` that is the same on every machine."""
    home, _, class_name = name.rpartition(":")
    if home.endswith(".py"):
        home = _module_name(read_limited(Path(home), trust.MAX_SOURCE_BYTES))
    return f"{home}:{class_name}"


def find_class(name: str, base: type[Kind], built_in_package: str) -> type[Kind]:
    """Load a subclass of `base`, given a built-in name, `file.py:Class` or `module:Class`."""
    if ":" not in name:
        return getattr(import_module(f"{built_in_package}.{name}"), name.capitalize())
    if (copies := _copies.get()) and (key := class_key(name)) in copies:
        return copies[key]
    home, _, class_name = name.rpartition(":")
    try:
        module = load_module(home)
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f'{base.__name__.lower()} "{name}" cannot be loaded: {describe_failure(error)}'
        ) from error
    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, base) and value is not base
    }
    if class_name not in classes:
        public = f"alife.{base.__name__}"
        hint = suggest(class_name, classes) if classes else f"Write `class {class_name}({public}):`"
        raise InputError(f'"{home}" has no subclass of {public} named "{class_name}". {hint}')
    return classes[class_name]


def load_module(name: str) -> ModuleType:
    """Run a user's `file.py` or import their module, and add it to the list of trusted code."""
    if name.endswith(".py"):
        return _run_file(Path(name))
    module = import_module(name)
    trust.note(name)
    return module


def _module_name(source: bytes) -> str:
    return f"{FILE_MODULE}{hashlib.sha256(source).hexdigest()[:16]}"


def _run_file(path: Path) -> ModuleType:
    """Run a user's Python file as a module, and return that module.

    A file whose contents have been run before is not run again. An edited one is, so that a
    notebook sees the edit.
    """
    source = read_limited(path, trust.MAX_SOURCE_BYTES)
    trust.note(path.name, source)
    name = _module_name(source)
    if name not in sys.modules:
        sys.modules[name] = module = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def declaration_problem(kind: type, **more: type) -> str | None:
    """Say what is wrong with the state, settings or files that a learner or mechanism declares.

    Return None if nothing is. `more` names further dicts that the class declares, each with the
    type that its values must have.
    """
    groups = {"memory": State, "shared": State, "settings": Setting, "files": File, **more}
    group_of: dict[str, str] = {}
    for group, wanted in groups.items():
        given = getattr(kind, group)
        if not isinstance(given, Mapping) or not all(
            key and isinstance(key, str) and isinstance(value, wanted)
            for key, value in given.items()
        ):
            return f"`{group}` must be a dict of names and alife.{wanted.__name__} objects."
        for key, value in given.items():
            if group not in ("shared", "files") and group_of.setdefault(key, group) != group:
                return f'"{key}" is in both `{group_of[key]}` and `{group}`. Rename one.'
            if wanted is Setting and not value.low <= value.start <= value.high:
                return f'the setting "{key}" must start between its limits.'
            if group == "shared" and value.split:
                return f'"{key}" is `shared`, so it never divides. Remove its `split`.'
            if group == "genes" and not value.evolves:
                return f'"{key}" does not evolve, so move it from `genes` to `settings`.'
    if not isinstance(getattr(kind, "caches", ()), list | tuple):
        return '`caches` must be a list of the names of attributes, like ["table"].'
    return None


def check_settings(
    where: str, name: str, known: Mapping[str, Setting], given: Mapping[str, float]
) -> None:
    """Refuse a scenario's setting that its learner or mechanism lacks, or that is out of range.

    `known` has the settings that the class declares, and `given` has the scenario's values. The
    message names `where`, the scenario's key, and `name`, the class's name.
    """
    for key, value in given.items():
        setting = known.get(key)
        if setting is None:
            hint = suggest(key, known) if known else "It has none."
            raise InputError(f'{where}: "{name}" has no setting "{key}". {hint}')
        if isinstance(setting, Switch) and value not in (0, 1):
            raise InputError(f'{where}: the setting "{key}" of "{name}" must be true or false.')
        if not setting.low <= value <= setting.high:
            raise InputError(
                f'{where}: the setting "{key}" of "{name}" must be from '
                f"{setting.low:g} to {setting.high:g}, but is {value:g}."
            )
