"""Define a job, which asks a worker to take a run to its next checkpoint, and its failure."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # a worker imports this module before it may load NumPy
    from alife.extensions.packing import PackedClasses


@dataclass(frozen=True)
class Job:
    """A job holds all that a worker needs to take one run from its checkpoint to the next."""

    run: str
    scenario: dict[str, Any]  # it names its files by the keys of `files`
    files: dict[str, bytes]
    checkpoint: bytes | None
    first_step: int  # the checkpoint's step, or 0
    version: str  # of alife, which the worker's must match
    genes: tuple[str, ...]  # the gene columns of the whole batch
    classes: "PackedClasses"  # the user's learners and mechanisms


@dataclass(frozen=True)
class Failure:
    """A failure says why a worker could not advance a run, and whether to try again."""

    error: str
    retry: bool = False  # the worker was lost, which need not be the run's fault
    recurs: bool = False  # the run itself raised it, and not for a file's or a device's sake
