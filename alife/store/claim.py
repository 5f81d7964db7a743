"""One batch's hold on its folder, through which it makes every change there.

A lock keeps a second batch out, but not once the folder has been deleted or renamed and another
made in its place. So every path goes into a subfolder that only this batch's own folder has, and
out again by `..`. If the folder is another, no such path exists, however late that happened.
Windows shortens such paths, but lets nobody delete or rename a folder whose lock is open.
"""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from alife.errors import AlifeError, InputError
from alife.files.disk import move, write_to_disk, writing

_DRAFTS = ".drafts-"


@contextmanager
def claimed(root: Path) -> Iterator["Claim"]:
    lock, drafts = FileLock(root / ".lock", timeout=0), root / f"{_DRAFTS}{uuid.uuid4().hex[:12]}"
    try:
        try:
            lock.acquire()
            # Those of a batch that was killed, or that has lost its lock file and must stop.
            for others in root.glob(f"{_DRAFTS}*"):
                shutil.rmtree(others, ignore_errors=True)
            drafts.mkdir()
        except Timeout:
            raise InputError(
                f"another alife is running in {root}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise _unwritable(root, error.strerror) from None
        yield Claim(root, drafts)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
        lock.release()


def check_writable(root: Path) -> None:
    """As far as that can be told without writing."""
    nearest = next(filter(os.path.exists, (root, *root.absolute().parents)), root)
    if not nearest.is_dir():
        raise _unwritable(root, f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise _unwritable(root, os.strerror(errno.EACCES))


def _unwritable(root: Path, reason: str | None) -> InputError:
    return InputError(f"cannot write in {root}: {reason}. Choose another folder with --out.")


class Claim:
    def __init__(self, root: Path, drafts: Path) -> None:
        self._root, self._drafts, self._numbers = root, drafts, count()

    def write(self, path: Path, content: bytes) -> None:
        """Afterwards `path` holds all of `content`, or is as it was."""
        self.move(self.draft(path, content), path)

    def draft(self, path: Path, content: bytes) -> Path:
        """A file that can be moved to `path`, and that is otherwise gone when the batch ends."""
        draft = self._new_draft()
        with self._changing(path):
            write_to_disk(draft, content)
        return draft

    def move(self, source: Path, target: Path) -> None:
        with self._changing(target):
            for folder in reversed(target.relative_to(self._root).parents[:-1]):
                self._ours(self._root / folder).mkdir(exist_ok=True)
            source, target = self._ours(source), self._ours(target)
            try:
                move(source, target)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                shutil.move(source, target)  # a table's folder is a link to another disk

    def delete(self, path: Path) -> None:
        if path.exists():
            self.move(path, draft := self._new_draft())
            with suppress(OSError):
                draft.unlink()

    def check(self) -> None:
        if not self._drafts.is_dir():
            raise AlifeError(
                f"{self._root} is not the folder that this batch began in: that one was deleted, "
                "moved or taken over. The batch has stopped and written nothing more. To go on, "
                "run it again with --out set to where its folder is now, or to a new one."
            )

    def _ours(self, path: Path) -> Path:
        return self._drafts / ".." / path.relative_to(self._root)

    def _new_draft(self) -> Path:
        return self._drafts / f"{next(self._numbers)}.draft"

    @contextmanager
    def _changing(self, path: Path) -> Iterator[None]:
        self.check()
        with writing(path):
            try:
                yield
            except OSError:
                self.check()
                raise
