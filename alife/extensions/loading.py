"""From the name of a learner or mechanism to its class, checked against what it declares."""

import hashlib
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from alife.errors import InputError, suggest
from alife.extensions.calling import describe_failure
from alife.extensions.declarations import File, State
from alife.files import trust
from alife.files.text import read_limited
from alife.settings import Setting, Switch

FILE_MODULE = "alife_extension_"  # how the name of a `file.py`'s module begins

Kind = TypeVar("Kind")


def find_class(name: str, base: type[Kind], built_in_package: str) -> type[Kind]:
    """`name` is a built-in one, `file.py:Class` or `module:Class`."""
    if ":" not in name:
        return getattr(import_module(f"{built_in_package}.{name}"), name.capitalize())
    home, _, class_name = name.rpartition(":")
    try:
        module = home_of(home)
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


def home_of(name: str) -> ModuleType:
    """Run a user's `file.py` or import their module, and note that they have run it."""
    if name.endswith(".py"):
        return _run_file(Path(name))
    module = import_module(name)
    trust.note(name)
    return module


def _run_file(path: Path) -> ModuleType:
    """Keyed by its content, so that an edited file is read afresh in a notebook."""
    source = read_limited(path, trust.MAX_SOURCE_BYTES)
    trust.note(path.name, source)
    name = f"{FILE_MODULE}{hashlib.sha256(source).hexdigest()[:16]}"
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
    """Say what is wrong with a class's declarations, if anything. `more` has its own kinds."""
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
            if group == "genes" and not value.evolves:
                return f'"{key}" does not evolve, so move it from `genes` to `settings`.'
    if not isinstance(getattr(kind, "caches", ()), list | tuple):
        return '`caches` must be a list of the names of attributes, like ["table"].'
    return None


def check_settings(
    where: str, name: str, known: Mapping[str, Setting], given: Mapping[str, float]
) -> None:
    """`where` is the scenario's key, for messages."""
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
