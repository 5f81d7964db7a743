"""Define the `start` section of a scenario: what a world begins with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Field,
    field_validator,
)

from alife.scenario.keys.code import short_name
from alife.scenario.keys.organisms import Rival
from alife.scenario.keys.specimens import SpecimenKeys
from alife.store.layout import CHECKPOINT, SCENARIO
from alife.values import (
    Amount,
    Chance,
    Count,
    Flag,
    Level,
    Section,
    Text,
    as_list,
)


def names_runs(paths: Sequence[Any]) -> bool:
    """Tell whether `start.from` lists the scenario files of stored runs, and not checkpoints."""
    return bool(paths) and Path(str(paths[0])).name == SCENARIO


class Start(Section):
    """Start holds the keys of the `start` section, for a new world or a branch."""

    density: Chance = Field(default=0.35, description="The share of cells that are live at first.")
    founders: Count = Field(
        default=0,
        description="The number of organisms that are placed at random at the start. Each has "
        "seven cells, unless it copies a specimen.",
    )
    founder_levels: Annotated[tuple[Level, ...], Field(min_length=1)] = Field(
        default=(1,),
        description="The levels that are dealt to the founders in turn. Each rival gets the same "
        "ones.",
    )
    founder_energy: Amount = Field(
        default=20.0, description="The energy that each founder starts with."
    )
    specimens: Annotated[tuple[SpecimenKeys, ...], BeforeValidator(as_list)] = Field(
        default=(),
        description="Saved organisms, called [specimens](specimens.md), that the founders copy in "
        "equal numbers.",
    )
    pens: Flag = Field(
        default=False,
        description="Whether each rival has a strip of the field to itself, walled with rock.",
    )
    pattern: Text | None = Field(
        default=None, description="A pattern file to start from, in place of random cells."
    )
    at: tuple[Count, Count] | None = Field(
        default=None,
        description="The row and column of the pattern's top left corner. By default the pattern "
        "is centred.",
    )
    from_: Text | tuple[Text, ...] | None = Field(
        default=None,
        alias="from",
        description="A run folder or a checkpoint to go on from, or a list with a checkpoint for "
        "each replicate. It makes the scenario a [branch](events.md#branches).",
    )
    variant: Text | None = Field(
        default=None,
        description="The variant to go on from, if `start.from` names a folder with several.",
    )
    step: Count = Field(
        default=0,
        description="The step to go on from, if `start.from` names a folder. By default it is the "
        "last.",
    )
    hold: Annotated[tuple[Text, ...], BeforeValidator(as_list)] = Field(
        default=(),
        description="Keys that an event is still moving gradually in the stored world, and that "
        "are to stay at the values that they have reached.",
    )
    learners: tuple[Rival, ...] = Field(
        default=(),
        description="The learners that had invaded the stored world. This is filled in for you.",
    )

    @property
    def needs_replay(self) -> bool:
        """Tell whether a scenario goes on from a stored run's past step that has no checkpoint.

        `start.from` then lists the scenario files of the stored runs.
        `alife.world.replay.with_checkpoints` must be called before the world is built.
        """
        return isinstance(self.from_, tuple) and names_runs(self.from_)

    def checkpoint_of(self, replicate: int) -> str:
        """Return the path of the checkpoint that one replicate of a scenario goes on from.

        A replicate with none of its own gets the first replicate's. If the scenario starts from a
        past step that has not been replayed yet, this is the stored run's latest checkpoint.
        """
        paths = (self.from_,) if isinstance(self.from_, str) else self.from_ or ()
        path = paths[replicate if 0 <= replicate < len(paths) else 0]
        return str(Path(path).with_name(CHECKPOINT)) if self.needs_replay else path

    @field_validator("learners")
    @classmethod
    def _label_them(cls, rivals: tuple[Rival, ...]) -> tuple[Rival, ...]:
        return tuple(r.model_copy(update={"label": r.label or short_name(r.name)}) for r in rivals)

    @field_validator("founder_levels", mode="before")
    @classmethod
    def _one_level(cls, given: Any) -> Any:
        return [given] if isinstance(given, str | int) else given
