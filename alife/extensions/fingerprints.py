"""Digests of a user's class as it is in memory, by which a run folder knows an edited one.

There is one for each part: the class, its bases, their methods, and the functions and values that
those name, as far as the code is the user's. Only the parts that two fingerprints share are
compared, so a part that cannot be judged is simply left out.
"""

import dataclasses
import dis
import hashlib
import pickle
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from importlib import import_module
from importlib.util import find_spec, resolve_name
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from alife.extensions.loading import FILE_MODULE

Fingerprint = dict[str, str]  # digests, by the names that lead to each part from the class

_PLAIN = (type(None), Number, str, bytes, range, slice, Enum, PurePath, np.generic, np.dtype)
_NAMED = (type, FunctionType, ModuleType)
_WRAPPERS = {
    property: ("fget", "fset"),
    cached_property: ("func",),
    partial: ("func", "args", "keywords"),
    MethodType: ("__func__", "__self__"),
    np.vectorize: ("pyfunc",),
}
# These come and go with the layout of the text, and with where its imports stand.
_IDLE = {"NOP", "EXTENDED_ARG", "PUSH_NULL"}


def fingerprint_of(kind: type, is_strict: bool = False) -> tuple[Fingerprint, set[str]]:
    """Return a class's fingerprint, and the paths of the user's modules that it draws on.

    A strict one also covers the objects of libraries, which another version may pickle otherwise.
    """
    walk = _Walk(kind, is_strict)
    return walk.parts, walk.files


def digests_of(owner: type, values: Mapping[str, Any]) -> Fingerprint:
    """Return a strict digest of each of these values, which belong to the class `owner`."""
    walk = _Walk(owner, is_strict=True)
    return {name: walk.shown(value, name) for name, value in values.items()}


def changed_parts(old: Fingerprint, new: Fingerprint) -> list[str]:
    return [path for path, digest in old.items() if new.get(path, digest) != digest]


def part_name(path: str) -> str:
    return path.partition(" (")[0].rpartition("/")[2]


class _Walk:
    def __init__(self, kind: type, is_strict: bool) -> None:
        self._is_strict = is_strict
        self.parts: Fingerprint = {}
        self.files: set[str] = set()
        self._package = kind.__module__.partition(".")[0]
        self._seen: dict[int, tuple[object, str]] = {}  # each is held, so its id stays its own
        self._waiting: deque[tuple[str, Any]] = deque()
        self.shown(kind, kind.__name__)
        while self._waiting:
            path, item = self._waiting.popleft()
            is_class = isinstance(item, type)
            for name, shown in (self._of_class if is_class else self._of_function)(item, path):
                if not str(_home(item)).startswith(FILE_MODULE):  # a folder keeps that whole file
                    self.parts[name] = _digest(shown)

    def _is_users(self, name: object) -> bool:
        """Whether this module is. An installed one is a library, unless the class comes from it."""
        if not isinstance(name, str) or (package := name.partition(".")[0]) == "alife":
            return False
        if name == "__main__" or name.startswith(FILE_MODULE):
            return True
        file = getattr(sys.modules.get(name), "__file__", None)
        if not isinstance(file, str) or (package != self._package and _is_installed(Path(file))):
            return False
        self.files.add(file)
        return True

    def _of_class(self, kind: type, path: str) -> Iterator[tuple[str, object]]:
        members = {
            name: value
            for name, value in sorted(vars(kind).items())
            if not name.startswith(("__", "_abc_")) or isinstance(value, FunctionType)
        }
        bases = [self.shown(base, f"{path}/{base.__name__}") for base in kind.__bases__]
        methods = [name for name, value in members.items() if callable(value)]
        yield path, (bases, methods)
        yield f"{path} (attributes)", list(members)
        for name, value in members.items():
            yield f"{path}/{name}", self.shown(value, f"{path}/{name}")

    def _of_function(self, function: FunctionType, path: str) -> Iterator[tuple[str, object]]:
        code, named = function.__code__, dict[str, Any]()
        # Each version of Python compiles in its own way.
        yield f"{path} ({sys.implementation.cache_tag})", self.shown(code, path)
        steps = list(_instructions(code))
        for index, step in enumerate(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in function.__globals__:
                named[step.argval] = function.__globals__[step.argval]
            elif step.opname == "IMPORT_NAME":
                with suppress(Exception):  # the run will report it, if it gets there
                    name = "." * steps[index - 2].argval + step.argval
                    named |= _imported(resolve_name(name, function.__globals__.get("__package__")))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it is not yet set
                named[name] = cell.cell_contents
        named["its defaults"] = (function.__defaults__, function.__kwdefaults__)
        used = sorted({step.argval for step in steps if step.opcode in dis.hasname})
        for name, value in self._with_members(named, used).items():
            yield f"{path}/{name}", self.shown(value, f"{path}/{name}")

    def _with_members(self, named: dict[str, Any], used: list[str]) -> dict[str, Any]:
        """Of a user's module, only what is used counts."""
        waiting, opened = list(named.items()), set[int]()
        for name, value in waiting:
            is_new_module = isinstance(value, ModuleType) and id(value) not in opened
            if is_new_module and self._is_users(value.__name__):
                opened.add(id(value))
                waiting += [
                    (f"{name}.{key}", vars(value)[key]) for key in used if key in vars(value)
                ]
        return dict(waiting)

    def shown(self, value: Any, path: str) -> str:
        """What stands for a value in a digest. A user's function or class is a part apart."""
        if isinstance(value, _PLAIN):
            return repr(value)
        if id(value) not in self._seen:
            name = value.__name__ if isinstance(value, _NAMED) else type(value).__name__
            self._seen[id(value)] = value, name  # for a value that holds itself
            if self._is_users(_home(value)):
                self._waiting.append((path, value))
                return name
            with suppress(Exception):  # an object of the user's may raise anything
                contents = enumerate(self._contents(value))
                shown = [self.shown(each, f"{path}[{k}]") for k, each in contents]
                digest = _digest([name, sorted(shown) if isinstance(value, Set) else shown])
                self._seen[id(value)] = value, digest
        return self._seen[id(value)][1]

    def _contents(self, value: Any) -> list[Any]:
        """Nothing, for most objects of a library: they may differ from process to process."""
        if isinstance(value, type | ModuleType):
            return []
        if isinstance(value, CodeType):
            return [value.co_varnames[: value.co_argcount], *_meaning(value)]
        if isinstance(value, dict | MappingProxyType):
            return [each for pair in value.items() for each in pair]
        if isinstance(value, list | tuple | deque | Set):
            return list(value)
        for wrapper, names in _WRAPPERS.items():
            if isinstance(value, wrapper):
                return [getattr(value, name) for name in names]
        if self._is_users(type(value).__module__) or isinstance(value, SimpleNamespace):
            slots = [getattr(value, name, None) for name in getattr(value, "__slots__", ())]
            return [type(value), getattr(value, "__dict__", None), *slots]
        if dataclasses.is_dataclass(value):
            return [getattr(value, field.name) for field in dataclasses.fields(value)]
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            if array.dtype.hasobject:
                return array.tolist()
            return [array.dtype, array.shape, hashlib.sha256(array.tobytes()).digest()]
        if self._is_strict and not hasattr(value, "__name__"):
            return [pickle.dumps(value)]
        return [getattr(value, name, None) for name in ("__name__", "__wrapped__")]


def _home(value: object) -> object:
    """The name of the module that a class or a function was written in."""
    if isinstance(value, FunctionType):
        return value.__globals__.get("__name__")
    return value.__module__ if isinstance(value, type) else None


def _imported(name: str) -> dict[str, ModuleType]:
    """What an `import` within a function will bring, unless it is a library."""
    spec = find_spec(name.partition(".")[0])
    is_library = spec is None or spec.name == "alife" or _is_installed(Path(spec.origin or ""))
    return {} if is_library else {name: import_module(name)}


def _is_installed(file: Path) -> bool:
    is_in_packages = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return is_in_packages or file.is_relative_to(sysconfig.get_path("stdlib"))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """With those of the lambdas and comprehensions in it."""
    yield from (step for step in dis.get_instructions(code) if step.opname not in _IDLE)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _meaning(code: CodeType) -> Iterator[Any]:
    """Its instructions, with nothing of its comments, its docstring or its place in a file."""
    listing: Any = dis.Bytecode(code)
    steps = [step for step in listing if step.opname not in _IDLE]
    place = partial(np.searchsorted, [step.offset for step in steps])
    for step in steps:
        yield step.opname.replace("LOAD_METHOD", "LOAD_ATTR")
        if step.opcode in dis.hasconst:
            yield code.co_consts[step.arg]
        elif step.opcode in dis.hasjrel:
            yield int(place(step.argval))
        else:
            yield step.argval if isinstance(step.argval, str | tuple) else step.arg
    for entry in listing.exception_entries:
        yield place(entry[:3]).tolist()


def _digest(shown: object) -> str:
    return hashlib.sha256(repr(shown).encode(errors="backslashreplace")).hexdigest()[:16]
