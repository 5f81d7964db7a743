"""Define the keys that declare one role, one substance, or a chain of conversions."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_serializer, model_validator

from alife.organisms.roles.table import MAX_CHAIN, Bites
from alife.terms import N_KINDS
from alife.values import (
    Amount,
    Chance,
    Flag,
    Number,
    ScenarioError,
    Switchable,
    Whole,
    as_colour,
    as_text,
    describe,
    flag_or_none,
)


def _bites(given: Any) -> Bites:
    if (flag := flag_or_none(given)) is None and str(given).strip().lower() != "weakly":
        raise ValueError(f"expected true, false or weakly, but found {describe(given)}.")
    return "weakly" if flag is None else flag


def _letter(given: Any) -> str:
    letter = as_text(given)
    if len(letter) != 1 or not (letter.isascii() and letter.isalpha()):
        raise ValueError(f"expected one letter from A to Z, but found {describe(given)}.")
    return letter.upper()


_Word = Annotated[str, BeforeValidator(lambda given: " ".join(as_text(given).lower().split()))]


def _column(description: str) -> Any:
    return Field(default=None, description=description)


class RoleKeys(Switchable):
    """RoleKeys holds what a scenario says of one role. What it leaves out is None here."""

    like: _Word | None = _column("The role whose values it has, where it gives none of its own.")
    letter: Annotated[str | None, BeforeValidator(_letter)] = _column(
        "Its letter in a drawn body. By default, the first of its name that is free."
    )
    colour: Annotated[str | None, BeforeValidator(as_colour)] = _column("Its colour in pictures.")
    kinds: Annotated[Whole, Field(ge=1, le=N_KINDS)] | None = _column(
        "The number of its kinds, as mouths and shells have. By default 1."
    )
    light: Amount | None = _column("What it multiplies the light by. By default 0.")
    grazing: Amount | None = _column("What it multiplies a wild cell's food by. By default 0.")
    thrust: Amount | None = _column("Its thrust. By default 0.")
    upkeep: Amount | None = _column("What it costs in a step besides `cell_upkeep`. By default 0.")
    bites: Annotated[Any, PlainValidator(_bites)] = _column(
        "`true` bites as a mouth does, and `weakly` as a plain cell does. By default `false`."
    )
    hard: Flag | None = _column("Whether it resists bites and wear, as a shell does.")
    exposed: Flag | None = _column("Whether a mouth of any level can bite it, as with a leaf.")
    takes: _Word | None = _column("The substance that it converts.")
    gives: _Word | None = _column("The substance that it makes of that. By default, none.")
    rate: Amount | None = _column("The most that one cell converts in a step. By default 1.")
    energy: Amount | None = _column("The energy from each unit that it converts. By default 1.")

    @property
    def given(self) -> dict[str, Any]:
        """Return the columns of the table of roles that a scenario has set for this role."""
        return {key: value for key, value in self if value is not None and key != "like"}

    @model_serializer(mode="wrap")
    def _with_keys_as_written(self, write: Any) -> Any:
        return {key: value for key, value in write(self).items() if value is not None}


_DECAY = "The share of what lies on the ground that decays in a step."
_LEAK = "The share of what a body holds that leaks to the ground in a step."
_UPTAKE = "The largest share of what lies on its tile that a body can take up in a step."


class SubstanceKeys(Switchable):
    """SubstanceKeys holds what a scenario says of one substance."""

    start: Amount = Field(default=0.0, description="The amount on each cell at step 0.")
    inflow: Amount = Field(
        default=0.0, description="The amount that arrives on each cell in a step."
    )
    decay: Chance = Field(default=0.0, description=_DECAY)
    leak: Chance = Field(default=0.1, description=_LEAK)
    uptake: Chance = Field(default=0.1, description=_UPTAKE)


class Chain(Switchable):
    """A Chain declares the role `gland`, each kind of which converts what the one before makes."""

    length: Annotated[Whole, Field(ge=1, le=MAX_CHAIN)] = Field(
        default=12, description="The number of conversions, and so of kinds of gland."
    )
    energy: Amount = Field(
        default=1.0, description="The energy from each unit in the first conversion."
    )
    growth: Annotated[Number, Field(gt=0, le=10)] = Field(
        default=1.25, description="Each conversion gives this many times the energy of the last."
    )
    unpaid: Annotated[Whole, Field(ge=0)] = Field(
        default=0, description="Makes a control, in which the first so many give no energy."
    )
    rate: Amount = Field(default=16.0, description="The most that one gland converts in a step.")
    decay: Chance = Field(default=0.02, description=_DECAY)
    leak: Chance = Field(default=0.1, description=_LEAK)
    uptake: Chance = Field(default=0.02, description=_UPTAKE)

    @model_validator(mode="after")
    def _check_unpaid(self) -> Self:
        if self.unpaid > self.length:
            raise ScenarioError(("unpaid",), f"must be at most the chain's length, {self.length}.")
        return self

    @property
    def substances(self) -> list[str]:
        """Return the names of a chain's substances. A gland of kind 1 converts the first."""
        return [f"chain {n}" for n in range(1, self.length + 2)]
