"""A folder with no record of its files is checked by its steps and statuses."""

import shutil
from pathlib import Path

import pytest

import alife
from alife.files.disk import DamageError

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
