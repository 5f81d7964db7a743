"""Checking a run that has no record of its files, as far as its steps and status allow.

It is of format 1, whose tables are frozen and so spelled out here, or it has lost its status.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from ruamel.yaml import YAML, YAMLError

from alife.files.archive import from_archive
from alife.files.disk import DamageError
from alife.store.harms import Harm
from alife.store.layout import CHECKPOINT, FIELD, SCENARIO, Layout, first_step_of, part_name
from alife.store.manifest import Planned, fingerprint, is_scenario_of
from alife.store.parts import TELLING_EXTREMES, arrow_copy
from alife.store.status import EMPTY, FOREIGN, MISSING, UNREADABLE, Status

# For each table, columns that no other has all of.
_TELLING = {
    "bands": {"births"},
    "latitudes": {"latitude"},
    "levels": {"band", "level", "body_cells"},
    "learners": {"band", "learner", "organism_steps"},
    "lives": {"died"},
    "ages": {"age", "organism_steps"},
    "organisms": {"row", "column"},
}
TABLES = tuple(_TELLING)


def logged_tables(planned: Planned) -> list[str]:
    """Those with a part in every stretch that has a logged step."""
    if not planned.scenario["organisms"]:
        return ["bands", "latitudes"]
    each_organism = ["organisms"] if planned.scenario["log"]["organisms"] else []
    return ["bands", "latitudes", "levels", "learners", *each_organism]


def first_steps(planned: Planned, status: Status, parts: Iterable[str]) -> list[int]:
    """Of each stretch: those after a regular checkpoint, and any other at which a part starts."""
    regular = range(_stop_after(planned, 0) + 1, status.steps + 1, _interval(planned))
    firsts = {0, *regular, *map(first_step_of, parts)}
    return sorted(first for first in firsts if first <= status.steps)


def missing_parts(
    layout: Layout, planned: Planned, status: Status, parts: list[str]
) -> Iterator[Harm]:
    if not status.has_begun:
        return
    run, every, logged = planned.run, planned.scenario["log"]["every"], logged_tables(planned)
    firsts, end = first_steps(planned, status, parts), status.steps + 1
    wanted = [
        part_name(table, run, first)
        for first, following in zip(firsts, [*firsts[1:], end], strict=True)
        if first + -first % every < following
        for table in logged
    ]
    if status.is_finished:
        tail = logged if status.steps % every else []
        tail = [*tail, "lives", "ages"] if planned.scenario["organisms"] else tail
        wanted += [part_name(table, run, end) for table in tail]
    on_disk = set(parts)
    yield from (Harm(run, name, MISSING) for name in wanted if name not in on_disk)
    for name in parts:
        if status.covers(name):
            if not (layout.root / name).stat().st_size:
                yield Harm(run, name, EMPTY)
        elif status.is_finished:
            yield Harm(run, name, "starts after the run's last step", is_stray=True)


def part_problem(planned: Planned, status: Status, name: str, content: bytes | None) -> str | None:
    """By the least and greatest values that Parquet keeps in its footer."""
    if not content:
        return MISSING if content is None else EMPTY
    try:
        footer = pq.read_metadata(pa.BufferReader(arrow_copy(content)))
        runs, steps, deaths = (_extremes(footer, column) for column in TELLING_EXTREMES)
    except (OSError, pa.ArrowException):
        return UNREADABLE
    table = name.partition("/")[0]
    telling = _TELLING.get(table, set())
    if any(run != planned.run for run in runs) or not telling.issubset(footer.schema.names):
        return FOREIGN
    if table not in TABLES:  # a later table has steps of its own, and only its replay can tell
        return None
    first, every = first_step_of(name), planned.scenario["log"]["every"]
    if first > status.steps:
        fits = not deaths and all(step == status.steps for step in steps)
    else:
        last = min(status.steps, _stop_after(planned, first - 1))
        fits = all(first <= step <= last for step in steps + deaths)
        is_logged = all(step % every == 0 or step == _start(planned) for step in steps)
        fits = fits and is_logged and table != "ages"
    return None if fits else "holds other steps than its name says"


def lost_rows(
    planned: Planned, status: Status, table: str, parts: Mapping[str, bytes], bands: Iterable[bytes]
) -> Iterator[Harm]:
    """What no name shows: a stretch may have had no deaths, or may have been lost whole.

    `parts` are the table's, each of which is sound. `bands` is read only for `lives`.
    """
    run, every = planned.run, planned.scenario["log"]["every"]
    if table != "lives" and (table == "organisms" or table not in logged_tables(planned)):
        return
    footers = [pq.read_metadata(pa.BufferReader(arrow_copy(content))) for content in parts.values()]
    if table == "lives":
        counts = [
            pq.ParquetFile(pa.BufferReader(arrow_copy(c))).read(["births", "deaths"]) for c in bands
        ]
        births, deaths = (sum(sum(each[n].to_pylist()) for each in counts) for n in (0, 1))
        n_rows = sum(footer.num_rows for footer in footers)
        is_whole = n_rows == births if status.is_finished else n_rows >= deaths
    else:
        spans = [_extremes(footer, "step") for footer in footers]
        steps = [step for span in spans if span for step in range(min(span), max(span) + 1, every)]
        last = [status.steps] if status.is_finished and status.steps % every else []
        is_whole = steps == [*range(0, status.steps + 1, every), *last]
    if not is_whole:
        problem = "do not add up to the run: a part is missing, or is one too many"
        yield Harm(run, f"{table}/{run}.*.parquet", problem)


def state_problem(planned: Planned, status: Status, file: str, content: bytes | None) -> str | None:
    if not content:
        return MISSING if content is None else EMPTY
    try:
        if file == SCENARIO:
            fits = is_scenario_of(planned, YAML(typ="safe", pure=True).load(content))
        elif file in (CHECKPOINT, FIELD):
            header, _ = from_archive(content, Path(file))
            # Format 1 replaces these before the status, so they may be ahead of it.
            fits = f"{header.get('kind')}.npz" == file and header["step"] >= status.steps
            fits = fits and (file == FIELD or is_scenario_of(planned, header["scenario"]))
        else:
            fits = fingerprint(content) == planned.files[file]
    except (DamageError, YAMLError):
        return UNREADABLE
    return None if fits else FOREIGN


def _start(planned: Planned) -> int:
    return planned.scenario["start"].get("step", 0)


def _interval(planned: Planned) -> int:
    return planned.scenario["checkpoint"]["every"]


def _stop_after(planned: Planned, step: int) -> int:
    """The next regular checkpoint. A branch's first part is named 0 too, wherever it starts."""
    return (max(step, _start(planned)) // _interval(planned) + 1) * _interval(planned)


def _extremes(footer: pq.FileMetaData, column: str) -> list:
    names = footer.schema.names
    groups = range(footer.num_row_groups if column in names else 0)
    found = (footer.row_group(group).column(names.index(column)).statistics for group in groups)
    return [end for each in found if each and each.has_min_max for end in (each.min, each.max)]
