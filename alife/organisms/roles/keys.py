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

    like: _Word | None = _column(
        "Another role, from which this one takes every value that it does not give itself, apart "
        "from the letter and the colour."
    )
    letter: Annotated[str | None, BeforeValidator(_letter)] = _column(
        "The letter that stands for this role when a body is drawn as text. By default it is the "
        "first letter of the role's name that is free."
    )
    colour: Annotated[str | None, BeforeValidator(as_colour)] = _column(
        "The role's colour in pictures. By default one is chosen for it."
    )
    kinds: Annotated[Whole, Field(ge=1, le=N_KINDS)] | None = _column(
        "The number of kinds that the role comes in. A bite on a hard cell has the chance "
        "`fitting` if the two cells' kinds match, and `cracking` if not."
    )
    light: Amount | None = _column(
        "The light that a cell with this role gets, as a multiple of a plain cell's."
    )
    grazing: Amount | None = _column(
        "What a cell with this role gets by eating a wild cell, as a multiple of what a plain "
        "cell gets."
    )
    thrust: Amount | None = _column(
        "How hard a cell with this role pushes. A mean thrust of 1 gives a body its full speed."
    )
    upkeep: Amount | None = _column(
        "The energy that a cell with this role costs in each step, besides `energy.cell_upkeep`."
    )
    bites: Annotated[Any, PlainValidator(_bites)] = _column(
        "Whether a cell with this role bites. With `true` it bites as a mouth does, and with "
        "`weakly` as a plain cell does."
    )
    hard: Flag | None = _column(
        "Whether a cell with this role resists bites and wear, as a shell does."
    )
    exposed: Flag | None = _column(
        "Whether a mouth of any level can bite a cell with this role, as it can a leaf."
    )
    takes: _Word | None = _column(
        "The substance that a cell with this role converts. By default it converts nothing."
    )
    gives: _Word | None = _column(
        "The substance that the conversion makes. By default it makes none."
    )
    rate: Amount | None = _column(
        "The most units of the substance that one cell converts in a step."
    )
    energy: Amount | None = _column(
        "The energy that the body gains for each unit that is converted."
    )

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

    start: Amount = Field(
        default=0.0, description="The amount that lies on each cell of the ground at step 0."
    )
    inflow: Amount = Field(
        default=0.0, description="The amount that arrives on each cell of the ground in a step."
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
        default=1.0,
        description="The energy that a body gains for each unit in the first conversion.",
    )
    growth: Annotated[Number, Field(gt=0, le=10)] = Field(
        default=1.25,
        description="Each conversion gives this many times the energy of the one before it.",
    )
    unpaid: Annotated[Whole, Field(ge=0)] = Field(
        default=0,
        description="The number of conversions, at the start of the chain, that give no energy. "
        "Use it to make a control.",
    )
    rate: Amount = Field(
        default=16.0, description="The most units that one gland converts in a step."
    )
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
