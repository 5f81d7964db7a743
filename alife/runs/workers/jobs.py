"""What travels to a worker, and what comes back if it is not a `Stretch`."""

from dataclasses import dataclass
from typing import Any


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
    modules: dict[str, dict[str, str]]  # the fingerprints of classes that the worker imports
    until: int | None = None  # where to stop instead, when a stretch is done again


@dataclass(frozen=True)
class Failure:
    error: str
    retry: bool = False  # the worker was lost, which need not be the run's fault
    recurs: bool = False  # the run itself raised it, and not for a file's or a device's sake
