"""A folder with no record of its files is checked by the rows that its runs must have logged."""

import shutil
from pathlib import Path

import pytest

import alife
from alife.store.files import DamageError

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
    for wrong in (None, b"", content[:-9], *others):
        (out / name).unlink() if wrong is None else (out / name).write_bytes(wrong)
        with pytest.raises(
            DamageError, match=f"(?s)table {table}, run tiny-r0.*alife run out/ --out NEW"
        ):
            alife.load(out)[table]
