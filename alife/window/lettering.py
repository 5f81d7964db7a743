"""Text on a pygame surface."""

from functools import lru_cache
from typing import NamedTuple

import pygame

from alife.render import palette
from alife.watching import fonts

MAX_LETTERS = 400  # more than a line of any screen


class Style(NamedTuple):
    face: str = fonts.PLAIN
    size: int = 12
    colour: str = palette.TEXT


BODY = Style()
FAINT = Style(colour=palette.FAINT_TEXT)
SMALL = Style(size=10, colour=palette.FAINT_TEXT)
STRONG = Style(fonts.BOLD)
TITLE = Style(fonts.BOLD, 15)
WARNING = Style(fonts.BOLD, colour=palette.ACCENT)
TABLE = Style(fonts.MONO, 11)
TYPED = Style(fonts.MONO, 15)


class Pen:
    """Remembers the lines that it has set, since most are the same in the next frame."""

    def __init__(self) -> None:
        self._font = lru_cache(lambda face, size: pygame.font.Font(fonts.font_file(face), size))
        self.line = lru_cache(maxsize=1024)(self._line)

    def write(
        self, surface: pygame.Surface, text: str, style: Style = BODY, **place: tuple[float, float]
    ) -> pygame.Rect:
        """`place` is any one point of a Rect, such as `topleft=(0, 0)`."""
        line = self.line(text, style)
        return surface.blit(line, line.get_rect(**place))

    def shortened(self, text: str, style: Style, width: int) -> str:
        """The text, or as much as fits with an ellipsis."""
        if (full := self.line(text, style).get_width()) <= width:
            return text
        return text[: max(min(len(text), MAX_LETTERS) * width // full - 2, 0)] + "…"

    def _line(self, text: str, style: Style) -> pygame.Surface:
        font = self._font(style.face, style.size)
        # A line of no width cannot be rendered, and a lone accent makes one.
        text = fonts.printable(text[:MAX_LETTERS])
        return font.render(text if font.size(text)[0] else " ", True, style.colour)
