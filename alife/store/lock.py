"""Lock a run folder for one batch, which then makes every change there through the lock.

A lock file keeps a second batch out, but not once the folder has been deleted or renamed and
another made in its place. So every path goes into a subfolder that only this batch's own folder
has, and out again by `..`. If the folder is another, no such path exists, however late that
happened. Windows shortens such paths, but lets nobody delete or rename a folder whose lock is open.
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
from alife.store.files import move, write_to_disk, writing

_DRAFTS = ".drafts-"


@contextmanager
def claimed(root: Path) -> Iterator["FolderLock"]:
    """Lock a folder for the length of the block, or refuse if another batch is using it."""
    lock, drafts = FileLock(root / ".lock", timeout=0), root / f"{_DRAFTS}{uuid.uuid4().hex[:12]}"
    try:
        try:
            lock.acquire()
            # Remove the drafts of a batch that was killed, or has lost its lock and must stop.
            for others in root.glob(f"{_DRAFTS}*"):
                shutil.rmtree(others, ignore_errors=True)
            drafts.mkdir()
        except Timeout:
            raise InputError(
                f"another alife is running in {root}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise _unwritable(root, error.strerror) from None
        yield FolderLock(root, drafts)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
        lock.release()


def check_writable(root: Path) -> None:
    """Refuse a folder whose path or permissions show that it cannot be written in."""
    nearest = next(filter(os.path.exists, (root, *root.absolute().parents)), root)
    if not nearest.is_dir():
        raise _unwritable(root, f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise _unwritable(root, os.strerror(errno.EACCES))


def _unwritable(root: Path, reason: str | None) -> InputError:
    return InputError(f"cannot write in {root}: {reason}. Choose another folder with --out.")


class FolderLock:
    """A batch changes its run folder only through this lock.

    Each change is atomic, and fails if the folder has been moved or replaced.
    """

    def __init__(self, root: Path, drafts: Path) -> None:
        self._root, self._drafts, self._numbers = root, drafts, count()

    def write(self, path: Path, content: bytes) -> None:
        """Write a file atomically: afterwards `path` holds all of `content`, or is as it was."""
        self.move(self.draft(path, content), path)

    def draft(self, path: Path, content: bytes) -> Path:
        """Write what is meant for `path` in a run folder to a temporary file, and return that.

        The temporary file is deleted when the batch ends, unless it has been moved into place.
        """
        draft = self._new_draft()
        with self._changing(path):
            write_to_disk(draft, content)
        return draft

    def move(self, source: Path, target: Path) -> None:
        """Move a file within a locked run folder, making any subfolders that it needs."""
        with self._changing(target):
            for folder in reversed(target.relative_to(self._root).parents[:-1]):
                self._guarded(self._root / folder).mkdir(exist_ok=True)
            source, target = self._guarded(source), self._guarded(target)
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
        """Raise an error if a batch's run folder was deleted, moved or replaced since locking."""
        if not self._drafts.is_dir():
            raise AlifeError(
                f"{self._root} is not the folder that this batch began in: that one was deleted, "
                "moved or taken over. The batch has stopped and written nothing more. To go on, "
                "run it again with --out set to where its folder is now, or to a new one."
            )

    def _guarded(self, path: Path) -> Path:
        """Rewrite a path in a locked run folder so that it fails if the folder is replaced.

        The new path goes into a subfolder that only this batch's folder has, and out by `..`.
        """
        return self._drafts / ".." / path.relative_to(self._root)

    def _new_draft(self) -> Path:
        return self._drafts / f"{next(self._numbers)}.draft"

    @contextmanager
    def _changing(self, path: Path) -> Iterator[None]:
        """Guard a block that writes in a locked run folder.

        It checks that the folder has not been replaced, and turns an OSError into an AlifeError.
        """
        self.check()
        with writing(path):
            try:
                yield
            except OSError:
                self.check()
                raise
