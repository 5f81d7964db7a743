"""Find a folder's damaged files, set them aside, and check the runs that are then made again.

A damaged run is moved whole into `set-aside/RUN/`, which is laid out like a run folder. The batch
then runs it from its start. A marker stays in that folder until the new run has finished and been
compared with the old files, so a batch that is stopped meanwhile does not forget to compare them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from alife.store.archive import header_of
from alife.store.damage import Damage
from alife.store.files import DamageError, read_file, read_if_there
from alife.store.layout import CHECKPOINT, FolderLayout, state_name, status_name
from alife.store.lock import FolderLock
from alife.store.manifest import PlannedRun
from alife.store.parts import rows_in
from alife.store.reader import survey
from alife.store.status import Status, read_status
from alife.store.stored_run import StoredRun

_MARKER = ".to-compare"
# Every run logs these. One is enough to show a difference, and the other may be what was lost.
_COMPARED_TABLES = ("bands", "latitudes")


class Inspection(NamedTuple):
    """An inspection is the result of checking every file in a run folder.

    It holds the runs, the damage to each, and the files that do not belong there.
    """

    runs: dict[str, StoredRun]
    damage: dict[str, list[Damage]]  # by run, for the runs that have any
    strays: list[Damage]


class Rerun(NamedTuple):
    """A rerun records whether a damaged run, when run again, logged the same rows as before."""

    run: str
    old_files: Path
    is_same: bool | None  # None if no old rows were left to compare


def inspect(
    layout: FolderLayout, planned: Mapping[str, PlannedRun], tables: Collection[str]
) -> Inspection:
    """Read every file of a run folder, and return all that is wrong with it. Nothing is changed."""
    runs, found = survey(layout, planned, tables)
    found += [each for stored in runs.values() for each in stored.check_contents()]
    by_run, strays = defaultdict[str, dict[str, Damage]](dict), []
    for damage in found:
        if damage.run is None or damage.is_stray:
            strays.append(damage)
        else:
            by_run[damage.run].setdefault(damage.name, damage)
    for run, names in by_run.items():
        if names.keys() & {status_name(run), state_name(run, CHECKPOINT)}:
            with suppress(DamageError):  # a checkpoint of a newer format is refused, and left alone
                header_of(read_if_there(layout.checkpoint(run)) or b"", layout.checkpoint(run))
    return Inspection(runs, {run: [*each.values()] for run, each in by_run.items()}, strays)


def set_file_aside(layout: FolderLayout, lock: FolderLock, name: str) -> Path:
    """Move a file into `set-aside/`, and return its path there.

    It may be the only copy of something, so it is never deleted.
    """
    place = next(path for path in _numbered(layout.set_aside / name) if not path.exists())
    if (layout.root / name).exists():
        lock.move(layout.root / name, place)
    return place


def set_run_aside(stored: StoredRun, lock: FolderLock) -> Path:
    """Move every file of a run into a folder of its own in `set-aside/`, and return that folder."""
    layout, run = stored.layout, stored.planned.run
    state = [state_name(run, path.name) for path in sorted(layout.state(run).glob("*"))]
    # The status goes last, so a run that was only partly moved is still found to be damaged.
    names = [n for n in (*stored.on_disk, *state, status_name(run)) if (layout.root / n).exists()]

    def has_room(folder: Path) -> bool:
        was_begun = (folder / _MARKER).exists() and not any((folder / n).exists() for n in names)
        return was_begun or not any(folder.glob("*"))

    place = next(filter(has_room, _numbered(layout.set_aside / run)))
    lock.write(place / _MARKER, b"")
    for name in names:
        lock.move(layout.root / name, place / name)
    return place


def compare_reruns(
    layout: FolderLayout, lock: FolderLock, finished: Mapping[str, StoredRun]
) -> list[Rerun]:
    """Check whether damaged runs that have been run again logged the same rows as before.

    Each is compared, once only, with its old files in `set-aside/`.
    """
    reruns = []
    for marker in sorted(layout.set_aside.glob(f"*/{_MARKER}")):
        if new := finished.get(run := marker.parent.name.partition(".")[0]):
            reruns.append(Rerun(run, marker.parent, _is_same(new, FolderLayout(marker.parent))))
    for rerun in reruns:
        lock.delete(rerun.old_files / _MARKER)
    return reruns


def _is_same(new: StoredRun, old: FolderLayout) -> bool | None:
    """Say whether a damaged run, when run again, logged the same rows as its old files hold.

    Only the steps that both have are compared. Return None if there are none.
    """
    is_same = None
    for table in _COMPARED_TABLES:
        new_rows = pa.concat_tables(map(rows_in, new.read_table(table)[0].values()))
        for old_rows in _sound_rows(old, new.planned, table):
            ours, theirs = _at_steps_of(new_rows, old_rows), _at_steps_of(old_rows, new_rows)
            both = [name for name in ours.column_names if name in theirs.column_names]
            if any(not ours[name].equals(theirs[name]) for name in both):
                return False
            is_same = True if len(ours) else is_same
    return is_same


def _sound_rows(old: FolderLayout, planned: PlannedRun, table: str) -> Iterator[pa.Table]:
    """Yield the rows of each undamaged Parquet file that a damaged run had written to a table.

    A file is undamaged if it matches its checksum. If the checksums are lost, it need only open.
    """
    status = read_status(old, planned)
    if isinstance(status, Status):
        yield from map(rows_in, StoredRun(old, planned, status).read_table(table)[0].values())
        return
    for name in old.names_in(table):
        with suppress(OSError, pa.ArrowException):
            rows = rows_in(read_file(old.root / name))
            if "step" in rows.column_names:
                yield rows


def _at_steps_of(rows: pa.Table, other: pa.Table) -> pa.Table:
    import pyarrow.compute as pc  # which is slow to import, and seldom needed

    return rows.filter(pc.is_in(rows["step"], other["step"].unique()))


def _numbered(path: Path) -> Iterator[Path]:
    """Yield `path`, `path.1`, `path.2` and so on, from which to pick a name that is free."""
    return (path.with_name(f"{path.name}.{n}") if n else path for n in count())
