"""The cache of compiled kernels, tried on a copy of the package in fresh processes."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock

import alife

pytestmark = pytest.mark.slow

# A kernel in one file that calls a helper in another, which is the case Numba itself misses.
PROBE = """
from alife.jit.compiled import kernel
from alife.jit.draws import fold


@kernel
def probe(n):
    return fold(n, 1)
"""
RUN = """
from alife.jit.compiled import on_compile
from alife.probe import probe

compiled = []
with on_compile(compiled.append):
    print(probe(1), bool(compiled))
"""
# File modes do not bind root, so the process itself refuses writes as a read-only disk would.
READ_ONLY = """
import errno, os, sys

def refuse_writes(event, arguments):
    opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    writes = opens_to_write or event in ("os.mkdir", "os.utime", "os.rename", "os.remove")
    if writes and str(arguments[0]).startswith(os.environ["ALIFE_CACHE_DIR"]):
        raise OSError(errno.EROFS, "Read-only file system")

sys.addaudithook(refuse_writes)
"""


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "site" / "alife"
    shutil.copytree(Path(alife.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "probe.py").write_text(PROBE)
    return copy


def run(package, cache, script=RUN):
    env = os.environ | {"ALIFE_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=package.parent, env=env, text=True, timeout=300
    )
    value, compiled = output.split()
    return int(value), compiled == "True"


def test_it_is_kept_outside_the_package_and_is_never_stale(package, tmp_path):
    files = set(package.rglob("*"))
    value, compiled = run(package, tmp_path / "cache")
    assert compiled
    assert run(package, tmp_path / "cache") == (value, False)
    assert set(package.rglob("*")) == files

    draws = package / "jit" / "draws.py"
    draws.write_text(draws.read_text().replace("0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17"))
    edited, compiled = run(package, tmp_path / "cache")
    assert compiled
    assert edited != value


def with_a_hole(content):
    """Zeros over part of the file, as a crash can leave, with its length unchanged."""
    start = max(content.find(b"\x7fELF"), 0) + 64
    return content[:start] + bytes(32) + content[start + 32 :]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"], ids=["index", "data"])
@pytest.mark.parametrize(
    "harm",
    [lambda _: b"", lambda content: content[: len(content) // 2], with_a_hole],
    ids=["emptied", "cut", "holed"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(package, tmp_path, suffix, harm):
    value, _ = run(package, tmp_path / "cache")
    (file,) = (tmp_path / "cache").rglob(f"*.{suffix}")
    file.write_bytes(harm(file.read_bytes()))
    assert run(package, tmp_path / "cache") == (value, True)
    assert run(package, tmp_path / "cache") == (value, False)


def test_code_for_other_argument_types_is_not_taken(package, tmp_path):
    value, _ = run(package, tmp_path / "cache")
    run(package, tmp_path / "cache", RUN.replace("probe(1)", "probe(True)"))
    first, second = sorted((tmp_path / "cache").rglob("*.nbc"))
    first.write_bytes(second.read_bytes())
    assert run(package, tmp_path / "cache") == (value, True)


def test_kernels_run_when_no_file_can_be_read_replaced_or_locked(package, tmp_path):
    value, _ = run(package, tmp_path / "cache")
    (index,) = (tmp_path / "cache").rglob("*.nbi")
    for file in (index, index.with_name("probe.lock")):
        file.unlink(missing_ok=True)
        file.mkdir()
    assert run(package, tmp_path / "cache") == (value, True)


def test_a_lock_whose_holder_is_stuck_is_not_waited_on_for_ever(package, tmp_path):
    value, _ = run(package, tmp_path / "cache")
    (index,) = (tmp_path / "cache").rglob("*.nbi")
    index.unlink()
    impatient = "from alife.jit import kernel_cache; kernel_cache.SECONDS_TO_WAIT = 0.1"
    with FileLock(index.with_name("probe.lock")):
        assert run(package, tmp_path / "cache", impatient + RUN) == (value, True)


def test_a_read_only_cache_is_read_and_what_it_lacks_is_compiled(package, tmp_path):
    cache = tmp_path / "cache"
    value, _ = run(package, cache)
    files = set(cache.rglob("*"))
    assert run(package, cache, READ_ONLY + RUN) == (value, False)
    assert run(package, cache, READ_ONLY + RUN.replace("probe(1)", "probe(True)"))[1]
    assert set(cache.rglob("*")) == files


def test_its_folder_may_start_with_the_home_folder(package, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    run(package, "~/kernels")
    assert len(list((tmp_path / "kernels").rglob("*.nbc"))) == 1


def test_kernels_run_with_nowhere_to_cache_them(package, tmp_path):
    (tmp_path / "a file").touch()
    assert run(package, tmp_path / "a file" / "cache")[1]


def test_kernels_run_as_plain_python():
    script = "from worlds import small; w = small(); w.run(3); print(w.owners.tolist())"
    outputs = [
        subprocess.check_output(
            [sys.executable, "-W", "ignore", "-c", script],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"NUMBA_DISABLE_JIT": off},
        )
        for off in "01"
    ]
    assert outputs[0] == outputs[1]


def test_what_has_long_been_unused_is_cleared_away(package, tmp_path):
    cache = tmp_path / "cache"
    run(package, cache)
    (in_use,) = cache.glob("alife.probe-*")
    stale, recent = (cache / f"alife.probe-{digit * 16}" for digit in "01")
    for folder, days in ((in_use, 40), (stale, 40), (recent, 20), (cache / "alife.notes-1", 40)):
        folder.mkdir(exist_ok=True)
        os.utime(folder, (time.time() - days * 86400,) * 2)
    before = set(cache.iterdir())
    run(package, cache, RUN.replace("probe(1)", "probe(True)"))
    assert before - set(cache.iterdir()) == {stale}
    assert run(package, cache)[1] is False
