"""A folder with no record of its files is checked by its steps and statuses."""

import shutil
from pathlib import Path

import pytest
from folders import command, run_here
from release.interface import TABLES

import alife
from alife.files.disk import DamageError
from alife.logs.tables import LOG_TABLES

pytestmark = pytest.mark.usefixtures("no_fsync")

STORED = Path(__file__).parents[1] / "fixtures/format-1/run"
PARTS = sorted(path.relative_to(STORED).as_posix() for path in STORED.glob("*/*.parquet"))


@pytest.fixture
def out(workdir):
    return shutil.copytree(STORED, Path("out"))


@pytest.mark.parametrize("name", PARTS)
def test_each_harm_to_each_part_is_named(out, name):
    table, content = name.split("/")[0], (out / name).read_bytes()
    others = [(STORED / other).read_bytes() for other in PARTS if other != name]
    for harmed in (None, b"", content[:-9], *others):
        (out / name).unlink() if harmed is None else (out / name).write_bytes(harmed)
        with pytest.raises(DamageError, match=f"(?s)table {table}, run tiny-r0.*alife run out/"):
            alife.load(out)[table]


@pytest.mark.parametrize("lost", ["lives/*00.parquet", "bands/*26.parquet", "runs/*"])
def test_it_is_mended(out, lost):
    (path,) = out.glob(lost)
    path.unlink()
    run_here(out, out)
    ours, theirs = alife.load(out), alife.load(STORED)
    for table in set(TABLES) - {"runs"}:  # a part that is made today may have newer genes too
        assert ours[table][theirs[table].columns].equals(theirs[table])


@pytest.mark.parametrize("steps", [25, 60], ids=["recorded", "extended"])
@pytest.mark.parametrize("lost", ["bands/*00.parquet", "lives/*26.parquet"])
def test_it_is_still_mended_once_this_version_has_written_in_it(out, steps, lost):
    """Its early stretches lack the newer tables, and its marker began only when it went on."""
    command(f"run out/ --steps {steps} --no-figures")
    whole = shutil.copytree(out, Path("whole"))
    (path,) = out.glob(lost)
    path.unlink()
    run_here(out, out)
    ours, theirs = alife.load(out), alife.load(whole)
    for table in LOG_TABLES:
        assert ours[table][theirs[table].columns].equals(theirs[table]), table
