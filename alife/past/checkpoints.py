"""A past step as a checkpoint's file, which is what a branch starts from."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from alife.files.archive import to_archive
from alife.files.disk import write_atomically
from alife.past.replay import Past
from alife.store.layout import Layout
from alife.world.checkpoint import capture


def checkpoints_at(layout: Layout, runs: list[str], step: int) -> list[str]:
    return [str(checkpoint_at(Past(layout, run), step)) for run in runs]


def checkpoint_at(past: Past, step: int) -> Path:
    """It lasts as long as this process."""
    path = _folder() / f"{past.origin}-{past.run}-{step}.npz"
    if not path.exists():
        header, arrays = capture(past.world_at(step))
        write_atomically(path, to_archive(header | {"laws": past.laws}, arrays))
    return path


@cache
def _folder() -> Path:
    folder = tempfile.mkdtemp(prefix="alife-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
