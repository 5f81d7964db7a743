"""Reading every file of a run before a batch goes on, to learn which can be trusted."""

from dataclasses import dataclass, replace

import pyarrow as pa

from alife.files.archive import header_of
from alife.files.disk import DamageError, read_if_there
from alife.logs.tables import LOG_TABLES
from alife.store import unrecorded
from alife.store.harms import Harm
from alife.store.layout import (
    CHECKPOINT,
    FIELD,
    FINISHED,
    SCENARIO,
    UNFINISHED,
    Layout,
    is_state,
    state_name,
    status_name,
)
from alife.store.manifest import Planned, is_scenario_of
from alife.store.parts import digest_of, rows_in
from alife.store.reader import read_parts, read_state
from alife.store.status import UNREADABLE, Mark, Status, mark_of


@dataclass(frozen=True)
class Inspection:
    status: Status  # if its file is lost, as far as the run's other files tell
    sound: dict[str, Mark]  # by name
    harms: list[Harm]

    @property
    def needs_redoing(self) -> bool:
        """The scenario and the copies of the user's files can simply be written again."""
        return self.status.has_begun and any(
            not is_state(harm.name) or harm.name.endswith((f"/{CHECKPOINT}", f"/{FIELD}"))
            for harm in self.harms
        )


def inspect(
    layout: Layout, planned: Planned, status: Status, parts: list[str], seen: list[Harm]
) -> Inspection:
    """`parts` are the run's names on disk, and `seen` is what the survey found."""
    if any(harm.name == status_name(planned.run) for harm in seen):
        status = _lost_status(layout, planned, parts)
    if status.is_recorded:
        sound, harms = _by_the_record(layout, planned, status)
    elif status.has_begun:
        sound, harms = _by_the_steps(layout, planned, status, list(filter(status.covers, parts)))
    else:
        sound, harms = {}, []
    return Inspection(status, sound, list({each.name: each for each in (*harms, *seen)}.values()))


def _by_the_record(
    layout: Layout, planned: Planned, status: Status
) -> tuple[dict[str, Mark], list[Harm]]:
    harms = []
    for name in status.files:
        if not is_state(name):
            harms += read_parts(layout, planned, status, [name])[1]
        elif isinstance(found := read_state(layout, planned, status, name.split("/")[-1]), Harm):
            harms.append(found)
    if any(harm.name == state_name(planned.run, CHECKPOINT) for harm in harms):
        _checkpoint_step(layout, planned)  # one of a newer format is refused, and left alone
    harmed = {harm.name for harm in harms}
    return {name: mark for name, mark in status.files.items() if name not in harmed}, harms


def _by_the_steps(
    layout: Layout, planned: Planned, status: Status, names: list[str]
) -> tuple[dict[str, Mark], list[Harm]]:
    run, sound, harms, bands = planned.run, {}, [], dict[str, bytes]()
    for table in LOG_TABLES:
        own = [name for name in names if name.startswith(f"{table}/")]
        parts, found = read_parts(layout, planned, status, own)
        for name, content in parts.items():
            try:
                sound[name] = mark_of(content, digest_of(table, rows_in(content)))
            except (OSError, pa.ArrowException):
                found.append(Harm(run, name, UNREADABLE))
        harms += found
        bands = parts if table == "bands" else bands
        if not harms:
            harms += unrecorded.lost_rows(planned, status, table, parts, bands.values())
    for file in (CHECKPOINT, FIELD, SCENARIO, *planned.files):
        name, state = state_name(run, file), read_state(layout, planned, status, file)
        if isinstance(state, Harm):
            harms.append(state)
        elif file in (CHECKPOINT, FIELD) and header_of(state, layout.root)["step"] != status.steps:
            harms.append(Harm(run, name, "is ahead of the run's status"))
        else:
            sound[name] = mark_of(state)
    return sound, harms


def _lost_status(layout: Layout, planned: Planned, parts: list[str]) -> Status:
    step, last = _checkpoint_step(layout, planned), planned.scenario["steps"]
    if step is None and not parts:
        return Status()
    status = Status(FINISHED, last)
    return (
        status if step is None or step >= last else replace(status, status=UNFINISHED, steps=step)
    )


def _checkpoint_step(layout: Layout, planned: Planned) -> int | None:
    path = layout.checkpoint(planned.run)
    try:
        header = header_of(read_if_there(path) or b"", path)
    except DamageError:
        return None
    return header["step"] if is_scenario_of(planned, header.get("scenario")) else None
