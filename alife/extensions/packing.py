"""Pickle a user's classes by value, so that every run gets them as the user's process has them.

cloudpickle does the work. A run unpacks its own copy, even in the user's process, so that whatever
it changes in a global reaches neither another run nor the next fingerprint.
"""

import functools
import io
import marshal
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from alife.errors import InputError
from alife.extensions.fingerprints import (
    GLOBAL_GENERATOR,
    Fingerprint,
    Hasher,
    imports_in,
    is_users_module,
    module_name_of,
)
from alife.extensions.loading import class_key, load_module

_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_UNSENT = ("__builtins__", "__loader__", "__spec__")  # of a module
_CACHED = type(functools.cache(len))


class PackedClasses(NamedTuple):
    """Holds the user's classes that one scenario names, ready to be sent to a batch's workers.

    It has their pickle, and the hashes by which an edit to them is detected.
    """

    fingerprints: dict[str, Fingerprint]  # by the scenario's name for each class
    pickled: bytes | None = None  # None if runs are to load the classes by name
    problem: str | None = None  # why they can run only in this process
    python: str = _PYTHON

    def unpack(self) -> dict[str, type]:
        """Unpickle a fresh copy of each of a user's classes, for one run to use.

        The result maps the `class_key` of each class's name to its copy.
        """
        if self.pickled is None:
            return {}
        if self.python != _PYTHON:
            raise InputError(
                f"a worker has Python {_PYTHON}, and cannot run a class from Python {self.python}. "
                "Use the same version on every machine."
            )
        return pickle.loads(self.pickled)


def pack(names: Iterable[str]) -> PackedClasses:
    """Fingerprint and pickle the classes named as `file.py:Class` or `module:Class`.

    They go into one pickle, so that their copies share whatever globals they share here. A file
    that imports none of the user's modules is left out, since it is stored and sent as it is.
    """
    fingerprints: dict[str, Fingerprint] = {}
    classes, modules, late_imports = dict[str, type](), set[str](), set[str]()
    for name in names:
        home, _, class_name = name.rpartition(":")
        kind, fingerprints[name] = getattr(load_module(home), class_name), {}
        if not home.endswith(".py") or _imports_users_modules(Path(home)):
            hasher = Hasher(class_name, kind, package=kind.__module__.partition(".")[0])
            classes[class_key(name)], fingerprints[name] = kind, hasher.fingerprint
            modules |= hasher.modules
            late_imports |= hasher.late_imports
    if late_imports:  # a worker would read these from its disk
        problem = f'a function imports "{min(late_imports)}". Move that import to the top.'
        return PackedClasses(fingerprints, problem=problem)
    try:
        return PackedClasses(fingerprints, _pickle(classes, modules) if classes else None)
    except Exception as error:  # an object of the user's may raise anything
        problem = f"they use something that cannot be pickled ({error})."
        return PackedClasses(fingerprints, problem=problem)


def _imports_users_modules(file: Path) -> bool:
    code = compile(file.read_bytes(), file, "exec")
    return any(is_users_module(name, package="") for name in imports_in(code))


def _pickle(classes: dict[str, type], modules: set[str]) -> bytes:
    """Pickle classes with all that they use from `modules`, and check that the pickle loads."""
    names = modules & sys.modules.keys() - cloudpickle.list_registry_pickle_by_value()
    file = io.BytesIO()
    try:
        for name in names:
            cloudpickle.register_pickle_by_value(sys.modules[name])
        _Pickler(file, modules).dump(classes)
    finally:
        for name in names:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])

    class WithoutModules(pickle.Unpickler):
        """Loads a pickle as a batch's worker would, refusing to import the user's modules."""

        def find_class(self, module: str, name: str) -> Any:
            if module == "__main__" or module in modules:
                raise pickle.UnpicklingError(f"{module}.{name}")
            return super().find_class(module, name)

    WithoutModules(io.BytesIO(file.getvalue())).load()
    return file.getvalue()


class _Call(dict[str, Any]):
    """Stands in a pickle for `function(*arguments)`, which is called when that is loaded.

    Any items that are set on the placeholder are then set on the result.
    """

    def __init__(self, function: Any, *arguments: Any) -> None:
        self.function, self.arguments = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments, None, None, iter(self.items())


class _Pickler(cloudpickle.Pickler):
    """Extends cloudpickle for the objects whose copies would not behave as the originals do."""

    def __init__(self, file: io.BytesIO, modules: set[str]) -> None:
        super().__init__(file)
        self._modules = modules

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # with its file's name, for messages
            return marshal.loads, (marshal.dumps(value),)
        if value is GLOBAL_GENERATOR:  # a copy would give every run the same draws
            return getattr, (_Call(getattr, np.random, "random"), "__self__")
        if isinstance(value, functools.cached_property):  # it holds a lock in Python 3.11
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, _CACHED) and value.__module__ in self._modules:
            return _cached, (value.__wrapped__, value.cache_parameters())
        if type(value).__module__.startswith("numba.") and len(Hasher("", value, "").modules) > 1:
            # Numba pickles its functions itself, and a worker would import the other module.
            raise pickle.PicklingError("a Numba function uses another module of yours")
        if module_name_of(value) in self._modules:
            if isinstance(value, ModuleType):
                members = {key: each for key, each in vars(value).items() if key not in _UNSENT}
                return _same, self._globals(vars(value)).arguments, members
            if isinstance(value, FunctionType):
                self._globals(value.__globals__)
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented and len(reduced) > 2:
            # Without its tracking id, by which loading would overwrite the original class.
            make, (*arguments, _, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced

    def _globals(self, scope: dict[str, Any]) -> _Call:
        """Return a placeholder that, once unpickled, is the globals of a copy of a user's module.

        All the functions of that module get the same one, so that their copies share their globals.
        """
        module = _Call(ModuleType, scope["__name__"])
        return self.globals_ref.setdefault(id(scope), _Call(vars, module))


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _same(module: ModuleType) -> ModuleType:
    return module
