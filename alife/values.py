"""Define the kinds of value in a scenario, each accepting the ways that people type it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any, get_args, get_origin
from unicodedata import normalize

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_serializer,
    model_validator,
)

from alife.errors import suggest
from alife.terms import N_LEVELS

KeyPath = tuple[str | int, ...]

MAX_TEXT = 4096  # every variant of a sweep holds a copy
DECIMAL_COMMA = "this looks like a decimal comma. Write the number with a point, like 0.35."

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class ScenarioError(ValueError):
    """A ScenarioError reports a problem with one key of a scenario.

    `path` leads to the key from the section that found the problem. `place` is the key's file and
    line, where those are known better than `path` can tell.
    """

    def __init__(self, path: KeyPath, message: str, place: str = "") -> None:
        super().__init__(message)
        self.path, self.place = path, place


def describe(value: Any) -> str:
    """Return a short phrase for a value, to follow "but found" in a message."""
    if isinstance(value, dict | list | tuple):
        return "a set of keys" if isinstance(value, dict) else "a list"
    return "nothing" if value is None else f'"{str(value)[:60]}"'


def _decimal(value: Any, wanted: str) -> Decimal:
    text = str(value).strip().replace("\N{MINUS SIGN}", "-")
    if isinstance(value, str) and re.fullmatch(r"-?\d+(,\d+)+ ?%?", text):
        raise ValueError(f"{DECIMAL_COMMA} For thousands, write 10000 or 10_000.")
    try:
        number = Decimal(text.removesuffix("%"))
    except InvalidOperation:
        raise ValueError(f"expected {wanted}, but found {describe(value)}.") from None
    if not number.is_finite() or abs(number.adjusted()) > 30:
        raise ValueError(f"expected {wanted} of ordinary size, but found {describe(value)}.")
    return number / 100 if text.endswith("%") else number


def as_number(value: Any) -> float:
    return float(_decimal(value, "a number"))


def as_whole(value: Any) -> int:
    number = _decimal(value, "a whole number")
    if number != int(number) or str(value).endswith("%"):
        raise ValueError(f"expected a whole number, but found {describe(value)}.")
    return int(number)


def flag_or_none(value: Any) -> bool | None:
    """Return the boolean that a word such as `yes` or `off` means, or None for any other value."""
    return _FLAGS.get(str(value).strip().lower())


def as_flag(value: Any) -> bool:
    flag = flag_or_none(value)
    if flag is None:
        raise ValueError(f"expected true or false, but found {describe(value)}.")
    return flag


def as_flag_or_fraction(value: Any) -> bool | float:
    if (flag := flag_or_none(value)) is not None:
        return flag
    fraction = float(_decimal(value, "true, false or a fraction"))
    if not 0 <= fraction <= 1:
        raise ValueError(f"expected true, false or a fraction from 0 to 1, but found {fraction:g}.")
    return fraction


def as_number_or_switch(value: Any) -> float:
    flag = flag_or_none(value)
    return as_number(value) if flag is None else float(flag)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, dict | list | tuple):
        raise ValueError(f"expected text, but found {describe(value)}.")
    text = str(value).strip()
    if len(text) > MAX_TEXT:
        raise ValueError(f"this text is over the limit of {MAX_TEXT:,} characters. Shorten it.")
    return text


def as_colour(given: Any) -> str | None:
    """Return a colour that a user wrote, by its name or its code, as `#rrggbb`. `false` is None."""
    from PIL import ImageColor  # which is slow to import

    if given is None:
        raise ValueError('this is empty. Put the colour in quotes, or its "#" begins a comment.')
    if flag_or_none(given) is False:
        return None
    text = as_text(given).replace(" ", "")
    try:
        channels = ImageColor.getrgb(f"#{text}" if re.fullmatch("[0-9a-fA-F]{6}", text) else text)
        return f"#{bytes(channels[:3]).hex()}"
    except ValueError:
        raise ValueError(
            f'{describe(given)} is no colour. Write one like "#2040ff", or a name like navy.'
        ) from None


def off_if_false(value: Any) -> Any:
    """Return a scenario key's value, or None if the user wrote `false` to switch the key off."""
    return None if flag_or_none(value) is False else value


def as_list(value: Any) -> Any:
    """Let a user write one value for a scenario key that takes a list, by wrapping it in a list.

    A list or a tuple is returned as it is, and None or `false` gives `[]`.
    """
    if isinstance(value, list | tuple):
        return value
    return [] if value is None or flag_or_none(value) is False else [value]


def choose(value: Any, choices: Sequence[str], kind: str) -> str:
    """Return the word in `choices` that a user's value spells, in any letter case, or refuse it.

    `kind` is a noun for what is being chosen, which the error message uses.
    """
    word = re.sub(r"[ _]", "-", normalize("NFKC", as_text(value)).lower())
    if word not in choices:
        raise ValueError(f"there is no {kind} named {describe(value)}. {suggest(word, choices)}")
    return word


def one_of(choices: Sequence[str], kind: str) -> BeforeValidator:
    """Return a pydantic validator for a scenario key whose value must be one of these words."""
    return BeforeValidator(lambda value: choose(value, choices, kind))


Number = Annotated[float, BeforeValidator(as_number)]
Amount = Annotated[Number, Field(ge=0, le=1e6)]
Chance = Annotated[Number, Field(ge=0, le=1)]
Whole = Annotated[int, BeforeValidator(as_whole)]
Count = Annotated[Whole, Field(ge=0, le=10**9)]
Positive = Annotated[Whole, Field(ge=1, le=10**9)]
Level = Annotated[Whole, Field(ge=1, le=N_LEVELS)]
Flag = Annotated[bool, BeforeValidator(as_flag)]
FlagOrFraction = Annotated[bool | float, BeforeValidator(as_flag_or_fraction)]
NumberOrSwitch = Annotated[float, BeforeValidator(as_number_or_switch)]
Text = Annotated[str, BeforeValidator(as_text)]
Name = Annotated[Text, Field(min_length=1, max_length=100)]


def _written(field: str) -> str:
    """Return the scenario key that a pydantic field stands for, such as `from` for `from_`."""
    return field.removesuffix("_")


class Section(BaseModel):
    """A Section is a frozen group of a scenario's keys, which refuses unknown ones."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_serializer(mode="wrap")
    def _with_keys_as_written(self, write: Any) -> Any:
        return {_written(key): value for key, value in write(self).items()}

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        given = cls.expand(given)
        known = [_written(name) for name in cls.model_fields]
        if not isinstance(given, dict):
            keys = ", ".join(known[:3])
            raise ValueError(f"expected keys such as {keys}, but found {describe(given)}.")
        for key in given:
            if plain_key(key) not in known:
                hint = cls._hint(str(key), known, given)
                raise ScenarioError((key,), f"there is no such key. {hint}")
        return {plain_key(key): value for key, value in given.items()}

    @classmethod
    def _hint(cls, key: str, known: list[str], given: dict[Any, Any]) -> str:
        """Return a guess at what a user meant by a key that this section lacks."""
        if plain_key(key.partition(":")[0]) in known:
            return "Put a space after the colon."
        written = (f"{k}.{key}" for k, v in given.items() if isinstance(v, dict) and key in v)
        deeper = {*written, *(k for k in cls._dotted_keys() if k.endswith(f".{plain_key(key)}"))}
        return f'Did you mean "{deeper.pop()}"?' if len(deeper) == 1 else suggest(key, known)

    @classmethod
    def _dotted_keys(cls) -> Iterator[str]:
        """Yield the keys of this section and of those nested in it, leaving out lists."""
        for name, field in cls.model_fields.items():
            yield _written(name)
            is_list = get_origin(field.annotation) in (tuple, dict)
            for kind in () if is_list else (field.annotation, *get_args(field.annotation)):
                if isinstance(kind, type) and issubclass(kind, Section):
                    yield from (f"{_written(name)}.{key}" for key in kind._dotted_keys())

    @classmethod
    def expand(cls, given: Any) -> Any:
        """Turn a short way of writing a scenario's section into a dict of the section's keys.

        By default the only short way is None, which stands for no keys.
        """
        return {} if given is None else given


def plain_key(key: Any) -> str:
    """Return a key as the schema spells it: in lower case, and with underscores for hyphens."""
    return str(key).strip().lower().replace("neighborhood", "neighbourhood").replace("-", "_")


class Switchable(Section):
    """A Switchable is a section that is off unless it is given. `true` gives it its defaults."""

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {} if flag_or_none(given) else given
