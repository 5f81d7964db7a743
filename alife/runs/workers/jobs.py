"""What travels to a worker and what comes back. Workers never touch the run folder."""

from dataclasses import dataclass
from typing import Any

from alife.store.layout import part_name
from alife.store.parts import Part


@dataclass(frozen=True)
class Job:
    """Take one run from its checkpoint to the next."""

    run: str
    scenario: dict[str, Any]  # it names its files by the keys of `files`
    files: dict[str, bytes]
    checkpoint: bytes | None
    first_step: int  # the checkpoint's step, or 0
    version: str  # of alife, which the worker's must match
    genes: tuple[str, ...]  # the gene columns of the whole batch
    until: int | None = None  # where to stop instead, when a stretch is done again


@dataclass(frozen=True)
class JobOutput:
    step: int
    parts: dict[str, Part]  # by table
    tail: dict[str, Part] | None  # once the run has reached its last step
    checkpoint: bytes
    field: bytes
    organisms: int | None  # alive at this step, if the scenario has any
    seconds: float


@dataclass(frozen=True)
class Failure:
    error: str
    retry: bool = False  # the worker was lost, which need not be the run's fault
    recurs: bool = False  # the run itself raised it, and not for a file's or a device's sake


def named_parts(job: Job, output: JobOutput) -> dict[str, Part]:
    """By their names in the run folder."""
    first_step = job.first_step + 1 if job.checkpoint else 0
    stretches = ((first_step, output.parts), (output.step + 1, output.tail or {}))
    return {
        part_name(table, job.run, step): part
        for step, parts in stretches
        for table, part in parts.items()
    }
