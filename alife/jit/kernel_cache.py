"""Keep compiled kernels on disk.

Numba notices an edit to a kernel's own file, but not to a helper or constant in another one. So
each module's kernels go in a folder named after a hash of every source file that it imports. The
folders are outside the package, which may be installed read-only. Whenever something is compiled,
the folders that have long been unused are deleted.
"""

import hashlib
import os
import pickle
import re
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from filelock import FileLock, Timeout
from numba.core import caching
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from alife.store.files import as_path

DAYS_KEPT = 30
SECONDS_TO_WAIT = 60  # for another process that is compiling the same kernel

_PACKAGE_PARENT = Path(__file__).parents[2]
# An indented import is only for annotations, and cannot change a kernel.
_IMPORT = re.compile(rb"^from (alife[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def keep_on_disk(kernel: Any) -> None:
    """Give a Numba dispatcher its cache on disk, which is read even if it cannot be written."""
    kernel._cache = _Cache(kernel.py_func)
    if _is_writable():
        lock = _folder(kernel.__module__) / f"{kernel.__name__}.lock"
        kernel.compile = partial(_compile_once, kernel.compile, lock)


def _compile_once(load_or_compile: Callable[[Any], Any], lock: Path, signature: Any) -> Any:
    """Let one of the processes that want a kernel compile it, while the rest wait to load it.

    The lock only saves work, so a process goes on without it if its holder seems to be stuck.
    """
    with global_compiler_lock, ExitStack() as held:
        with suppress(Timeout, OSError, NotImplementedError):  # some shared disks have no locks
            held.enter_context(FileLock(lock, timeout=SECONDS_TO_WAIT))
        return load_or_compile(signature)


class _Locator(caching._CacheLocator):
    """This class tells Numba which folder holds a module's cached kernels.

    Numba's own locators go by the path of the source, so installs could not share kernels.
    """

    def __init__(self, module: str) -> None:
        self._module = module

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function.__module__)

    def get_cache_path(self) -> str:
        return str(_folder(self._module))

    def get_source_stamp(self) -> str:
        return _folder(self._module).name

    def get_disambiguator(self) -> str:
        return "kernel"


class _CheckedFiles(caching.IndexDataCacheFile):
    """This class reads and writes a kernel's cache files, and treats a damaged one as absent.

    Unpickling a damaged file may raise almost any exception, or give machine code with a hole in
    it, so the data carries a digest. It carries its key too, since Numba reuses the names of data
    files once their index is lost.
    """

    def save(self, key: Any, data: Any) -> None:
        content = self._dump((key, data))
        super().save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: Any) -> Any:
        with suppress(Exception):
            digest, content = super().load(key)
            if hashlib.sha256(content).digest() == digest:
                saved_key, data = pickle.loads(content)
                return data if saved_key == key else None
        return None

    def _load_index(self) -> dict[Any, str]:
        try:
            return super()._load_index()
        except Exception:
            return {}


class _Cache(caching.FunctionCache):
    """This is Numba's cache of one kernel, changed to use our folders and detect damaged files."""

    class _impl_class(caching.CompileResultCacheImpl):
        _locator_classes = [_Locator]

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load a kernel from the cache, without first importing the compiler as Numba would."""
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # on a full or read-only disk the kernel still runs
            super().save_overload(signature, compiled)
            _clear_unused()


@cache
def _clear_unused() -> None:
    """Delete the cache's folders of compiled kernels that have not been used for 30 days.

    Only folders named like ours are touched, since the cache may share a directory with anything.
    """
    for folder in _root().glob("alife.*-" + "[0-9a-f]" * 16):
        if time.time() - folder.stat().st_mtime > DAYS_KEPT * 24 * 3600:
            shutil.rmtree(folder, ignore_errors=True)


@cache
def _folder(module: str) -> Path:
    """Return the cache folder for a module's kernels, named by a hash of all they depend on."""
    versions = [library.__version__ for library in (numba, llvmlite, np)]
    digest = hashlib.sha256(repr((versions, bool(numba.config.BOUNDSCHECK))).encode())
    for dependency in sorted(_dependencies(module)):
        digest.update(_source(dependency))
    folder = _root() / f"{module}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        os.utime(folder)  # marks it as in use
    return folder


@cache
def _root() -> Path:
    return as_path(os.environ.get("ALIFE_CACHE_DIR") or user_cache_path("alife")).absolute()


@cache
def _is_writable() -> bool:
    # Where Windows denies a write, `tempfile` would try other names for hours.
    probe = _root() / f".{uuid.uuid4().hex}"
    try:
        _root().mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


def _dependencies(module: str) -> set[str]:
    """Return a module and every module of alife that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        new = _imports(waiting.pop()) - found
        found |= new
        waiting += new
    return found


@cache
def _imports(module: str) -> set[str]:
    imports = set()
    for origin, names in _IMPORT.findall(_source(module)):
        if _source(origin.decode()):
            imports.add(origin.decode())
        else:  # a package, so the names are its modules
            imports |= {f"{origin.decode()}.{name}" for name in re.findall(r"\w+", names.decode())}
    return imports


@cache
def _source(module: str) -> bytes:
    path = _PACKAGE_PARENT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_bytes() if path.is_file() else b""
