"""Hash a user's class and all that it uses, so that a run folder can detect an edit.

The hashes cover what `packing` sends to the workers. The bytes of that pickle cannot be hashed
directly, since they hold paths and line numbers, and sets in an order that differs between
processes.
"""

import dis
import hashlib
import sys
import sysconfig
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from alife.extensions.loading import FILE_MODULE

Fingerprint = dict[str, str]  # a hash for the name of each function, class and value

# Each process has its own, and SciPy's distributions refer to it.
GLOBAL_GENERATOR = np.random.random.__self__  # type: ignore[attr-defined]

_PLAIN = (type(None), int, float, complex, str, range, PurePath, np.generic, np.dtype)
_METHODS = (FunctionType, classmethod, staticmethod)
_PADDING = ("EXTENDED_ARG", "NOP")
_LOADS = ("LOAD_GLOBAL", "LOAD_NAME")


def changed_names(old: Fingerprint, new: Fingerprint) -> list[str]:
    """Return the names of the functions, classes and values that a user has edited.

    `old` and `new` are fingerprints of the user's code, with a hash for each name. A name that is
    in only one of them does not count.
    """
    return [name for name, digest in old.items() if new.get(name, digest) != digest]


def is_users_module(name: str, package: str) -> bool:
    """Return whether a module is the user's own Python code, and not a library.

    An installed module is a library, unless it is in `package`, where the user's class comes from.
    """
    top = name.partition(".")[0]
    if name == "__main__" or name.startswith(FILE_MODULE):
        return True
    if not top or top == "alife":
        return False
    loaded = sys.modules.get(name) or sys.modules.get(top)
    if (spec := getattr(loaded, "__spec__", None) if loaded else find_spec(top)) is None:
        return top == package
    if spec.origin and not spec.origin.endswith(".py"):
        return False
    path = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
    is_installed = {"site-packages", "dist-packages"} & set(path.parts)
    return top == package or not (is_installed or path.is_relative_to(sysconfig.get_path("stdlib")))


def module_name_of(value: object) -> str:
    """Return a module's name, or that of the module that defines a function or class.

    For any other value, return the empty string.
    """
    if isinstance(value, FunctionType):
        return value.__globals__.get("__name__") or ""
    if isinstance(value, ModuleType):
        return value.__name__
    return value.__module__ if isinstance(value, type) else ""


def _members_of(owner: type | ModuleType) -> dict[str, Any]:
    """Return the attributes of a class or module, less those that Python keeps for itself."""
    return {
        name: value
        for name, value in sorted(vars(owner).items())
        if not name.startswith(("__", "_abc_"))
        or (isinstance(value, _METHODS) and not name.startswith("__annotate"))
    }


def imports_in(code: CodeType, package: str | None = None) -> Iterator[str]:
    """Yield the name of each module that a compiled code object imports.

    Relative imports start from `package`.
    """
    steps = list(_instructions(code))
    for index, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError):  # the run will report it, if it gets there
                yield resolve_name("." * steps[index - 2].argval + step.argval, package)


class Hasher:
    """Hashes a value and every object that it refers to, so that a change can be detected.

    The result is `fingerprint`, a dict with a hash for each variable or attribute that was met.
    Each object counts toward the nearest one through which it is reached. Given the `package` that
    a user's class comes from, the hasher looks inside the user's functions, classes and modules.
    Otherwise these count only by their names, as those of libraries always do.
    """

    def __init__(self, name: str, value: Any, package: str | None = None) -> None:
        self.modules: set[str] = set()  # the user's that were reached
        self.late_imports: set[str] = set()  # those of them that a function imports when it runs
        self._package = package
        self._seen: dict[int, tuple[object, str]] = {}  # each is held, so that no id is used again
        self._counts = Counter[str]()
        self._waiting = deque[tuple[str, Any]]()  # not recursion, which a long chain would exhaust
        hashes: dict[str, Any] = defaultdict(hashlib.sha256)
        self._waiting.append((name, [value]))
        while self._waiting:
            name, value = self._waiting.popleft()
            contents, named = self._contents(value)
            tokens = [self._token(name, each) for each in contents]
            tokens += [f"{key}={self._token(key, [each])}" for key, each in named.items()]
            hashes[name].update(ascii([type(value).__name__, tokens]).encode())
        self.fingerprint = {name: each.hexdigest()[:16] for name, each in hashes.items()}

    def _token(self, name: str, value: Any) -> str:
        """Return the text that stands for a value when the object that holds it is hashed.

        A value that may be mutable is queued to be hashed later. Its text is `name#number`, where
        `name` is the variable or attribute through which it was first reached.
        """
        if isinstance(value, _PLAIN):
            return repr(value)
        if isinstance(value, bytes):
            return hashlib.sha256(value).hexdigest()
        if isinstance(value, CodeType):  # less its file and its line numbers
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
            body = value.co_code, value.co_exceptiontable, value.co_consts
            return self._token(name, (*names, *body, value.co_kwonlyargcount))
        if type(value) is tuple:
            return str([self._token(name, each) for each in value])
        if type(value) in (set, frozenset):
            return str(sorted(self._token(name, each) for each in sorted(value, key=repr)))
        if id(value) not in self._seen:
            self._counts[name] += 1
            self._seen[id(value)] = value, f"{name}#{self._counts[name]}"
            self._waiting.append((name, value))
        return self._seen[id(value)][1]

    def _contents(self, value: Any) -> tuple[list[Any], dict[str, Any]]:
        """Return the parts of an object that must be hashed to detect a change in it.

        They come as a list of unnamed parts, and a dict of named ones such as a class's attributes.
        """
        if not isinstance(value, FunctionType | type | ModuleType):
            with suppress(Exception):  # one that cannot be pickled counts only by its type
                return _state_of(value), {}
            return [], {}
        if not self._is_users(module_name_of(value)):
            return [value.__name__, vars(value).get("__wrapped__")], {}
        self.modules.add(module_name_of(value))
        if not isinstance(value, FunctionType):
            return list(value.__bases__ if isinstance(value, type) else ()), _members_of(value)
        contents = [value.__code__, value.__defaults__, value.__kwdefaults__, vars(value)]
        return contents, self._used_by(value)

    def _used_by(self, function: FunctionType) -> dict[str, Any]:
        """Return the globals, the closure's variables and the modules that a function uses."""
        code, scope = function.__code__, function.__globals__
        names = (each.argval for each in _instructions(code) if each.opname in _LOADS)
        used = {name: scope[name] for name in names if name in scope and name != "__file__"}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it is not yet set
                used[name] = cell.cell_contents
        for name in filter(self._is_users, imports_in(code, scope.get("__package__"))):
            self.late_imports.add(name)
            with suppress(Exception):  # the run will report it, if it gets there
                used[name] = import_module(name)
        return used

    def _is_users(self, module: str) -> bool:
        return self._package is not None and is_users_module(module, self._package)


def _state_of(value: Any) -> list[Any]:
    """Return what a pickle of an object would hold, less what differs between processes."""
    if type(value) is list:
        return value
    if type(value) is dict:
        return list(value.items())
    if value is GLOBAL_GENERATOR:
        return []
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, np.vectorize):
        return [value.pyfunc, value.otypes]
    if type(value).__module__.startswith(("functools", "numba.")) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if hasattr(value, "__array__") and not isinstance(value, np.ndarray):  # such as pandas's
        return [np.asarray(value), getattr(value, "axes", None)]
    reducer = cloudpickle.Pickler.dispatch_table.get(type(value))
    reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    return [list(each) if isinstance(each, Iterator) else each for each in reduced]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and those of the functions and classes within it."""
    yield from (step for step in dis.get_instructions(code) if step.opname not in _PADDING)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
