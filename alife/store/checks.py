"""A quick look over a run folder: each run's status, and the names and sizes of its parts."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from alife.files.disk import DamageError, read_if_there
from alife.store import unrecorded
from alife.store.harms import Harm
from alife.store.layout import MANIFEST, STATUSES, Layout, is_state, run_of, status_name
from alife.store.manifest import Planned
from alife.store.status import EMPTY, FOREIGN, MISSING, UNREADABLE, Status, parse_status, wrong_size

NO_RUN_S = f"belongs to no run in {MANIFEST}"
NOT_WRITTEN = "was not written by this run"


class Survey(NamedTuple):
    statuses: dict[str, Status]  # one that is lost stands as `waiting`
    parts: dict[str, list[str]]  # by run, the names on disk, committed or not
    harms: list[Harm]


def survey(
    layout: Layout,
    planned: Mapping[str, Planned],
    tables: Iterable[str],
    runs: Collection[str] | None = None,
) -> Survey:
    """Of these `runs`, or of all and of whatever else lies among the tables."""
    # Statuses first: a running batch writes a part before the status that names it.
    read = {run: read_status(layout, planned[run]) for run in (planned if runs is None else runs)}
    parts, strays = _list_parts(layout, planned, tables)
    found = Survey({}, parts, strays if runs is None else [])
    for run, status in read.items():
        found.statuses[run] = status if isinstance(status, Status) else Status()
        found.harms.extend(harms_of(layout, planned[run], status, parts[run]))
    return found


def read_status(layout: Layout, planned: Planned) -> Status | Harm:
    name = status_name(planned.run)
    content = read_if_there(layout.root / name)
    if not content:
        return Harm(planned.run, name, MISSING if content is None else EMPTY)
    try:
        run, seed, status = parse_status(content, layout.root)
    except DamageError:
        return Harm(planned.run, name, UNREADABLE)
    if run != planned.run:
        return Harm(planned.run, name, FOREIGN)
    if seed != planned.seed or status.origin not in (None, planned.origin):
        return Harm(run, name, f"and {MANIFEST} come from different batches")
    return status


def harms_of(
    layout: Layout, planned: Planned, status: Status | Harm, parts: list[str]
) -> Iterator[Harm]:
    run = planned.run
    if isinstance(status, Harm):
        is_waiting = status.problem == MISSING and not parts and not layout.checkpoint(run).exists()
        if not is_waiting:
            yield status
        return
    if status.steps > planned.scenario["steps"]:
        yield Harm(run, status_name(run), f"is further on than {MANIFEST} says the run should go")
    if not status.is_recorded:
        yield from unrecorded.missing_parts(layout, planned, status, parts)
        return
    root = os.fspath(layout.root)
    for name, mark in status.files.items():
        if not is_state(name) and (size := _size(f"{root}/{name}")) != mark[0]:
            yield Harm(run, name, wrong_size(size, mark[0]))
    for name in parts:
        # A run that is going on, or that crashed, may have parts beyond its last commit.
        if name not in status.files and (status.covers(name) or status.is_finished):
            yield Harm(run, name, NOT_WRITTEN, is_stray=True)


def _list_parts(
    layout: Layout, planned: Mapping[str, Planned], tables: Iterable[str]
) -> tuple[dict[str, list[str]], list[Harm]]:
    parts, strays = defaultdict[str, list[str]](list), []
    for table in tables:
        for name in sorted(layout.names_in(table)):
            if (run := run_of(name)) and run in planned:
                parts[run].append(name)
            else:
                strays.append(name)
    strays += sorted({*layout.names_in(STATUSES)}.difference(map(status_name, planned)))
    return parts, [Harm(None, name, NO_RUN_S, is_stray=True) for name in strays]


def _size(path: str) -> int | None:
    try:
        return os.stat(path).st_size  # noqa: PTH116 (a Path for each is slow)
    except (FileNotFoundError, NotADirectoryError):
        return None
