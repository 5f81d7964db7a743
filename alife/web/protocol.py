"""The browser and Python talk in requests and answers, and the browser sets the pace.

The browser sends what the visitor has done, gets what has changed, and asks again once it has drawn
that. So a slow connection gets fewer frames, and a closed tab takes no steps.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, validate_call

from alife.world.pictures.camera import Size

SMALLEST, LARGEST = 50, 2400  # pixels to a side of the picture

Payload = dict[str, Any]  # plain data for the page's scripts, which treat all text as text
Index = Annotated[int, Field(ge=0)]
Typed = Annotated[str, Field(max_length=1000)]
Pixel = Annotated[int, Field(ge=-LARGEST, le=2 * LARGEST)]
Method = TypeVar("Method", bound=Callable[..., None])


class PageRequest(BaseModel):
    """A request from the browser says what the visitor has done, and what size of map it wants."""

    size: Size
    actions: list[tuple[str, list[Any]]] = []  # controls, with their arguments
    # Its sender and number. A browser or a proxy may send it twice, and it must act only once.
    ticket: tuple[Annotated[str, Field(max_length=40)], int] | None = None
    shown: int | None = (
        None  # the last answer that the sender has had. If it missed any, it gets all.
    )


class Answer(NamedTuple):
    """An answer gives the browser whatever has changed on the page since its last request."""

    payloads: Payload  # by name, those that have changed
    picture: bytes  # a PNG, or nothing if the last one still holds


def control(method: Method) -> Method:
    """Mark a method as one that the browser may call, and validate its arguments by their types."""
    checked: Any = validate_call(config=ConfigDict(allow_inf_nan=False))(method)
    checked.is_control = True
    return checked


def is_control(owner: object, name: str) -> bool:
    return getattr(getattr(type(owner), name, None), "is_control", False)
