"""Define the `log` and `checkpoint` sections of a scenario, which say what a run writes."""

from typing import Annotated

from pydantic import Field

from alife.values import Count, Flag, Positive, Section

MAX_FOLLOWED = 1000


class Log(Section):
    """Log holds the keys that say how often a run writes its tables, and which."""

    every: Positive = Field(
        default=10, description="The number of steps from one logged step to the next."
    )
    latitude_bins: Annotated[Positive, Field(le=10_000)] | None = Field(
        default=None,
        description="The number of bins in the tables `latitudes` and `climate`. There is at most "
        "one for each row of the field. By default there are [about 30](tables.md#latitudes).",
    )
    organisms: Flag = Field(
        default=False,
        description="Whether to write the large table [`organisms`](tables.md#organisms), which "
        "has every organism at every logged step.",
    )
    follow: Annotated[Count, Field(le=MAX_FOLLOWED)] = Field(
        default=0,
        description="The number of organisms to follow at every step, in the table "
        "[`tracks`](tables.md#tracks).",
    )
    crossings: Flag = Field(
        default=True,
        description="Whether to write the table [`crossings`](tables.md#crossings), which counts "
        "the organisms that change band.",
    )
    lives: Flag = Field(
        default=True,
        description="Whether to write the table [`lives`](tables.md#lives), which is most of a "
        "long run's logs.",
    )


class CheckpointKeys(Section):
    """CheckpointKeys holds the keys that say how often a run saves its world."""

    every: Positive = Field(default=500, description="The number of steps between checkpoints.")
    keep: Flag = Field(
        default=False,
        description="Whether every checkpoint is kept, and not only the last. [Past "
        "steps](../guides/past.md) then open quickly.",
    )
