"""The `mechanisms` of a scenario."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from alife.scenario.schema.code_names import MECHANISMS, code_name, short_name, unused_label
from alife.settings import defaults
from alife.values import Name, Number, Section, as_list

MAX_MECHANISMS = 64


class MechanismEntry(Section):
    name: Annotated[
        str, BeforeValidator(lambda given: code_name(given, "mechanism", MECHANISMS))
    ] = Field(description="A shipped mechanism, `file.py:Class` or `module:Class`.")
    label: Name | None = Field(
        default=None, description="Its name in keys, logs and messages, if not its class's."
    )
    settings: dict[str, Number] = Field(
        default={}, description="Values of its settings, and starting values of its genes."
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str | type) else given


def _completed(entries: tuple[MechanismEntry, ...]) -> tuple[MechanismEntry, ...]:
    """Give each a label of its own and, if it is built in, all of its settings."""
    done: list[MechanismEntry] = []
    for entry in entries:
        label = unused_label(entry.label or short_name(entry.name), [each.label for each in done])
        settings = defaults(entry.name) | entry.settings
        done.append(entry.model_copy(update={"label": label, "settings": settings}))
    return tuple(done)


Mechanisms = Annotated[
    tuple[MechanismEntry, ...],
    Field(max_length=MAX_MECHANISMS),
    BeforeValidator(as_list),
    AfterValidator(_completed),
]
