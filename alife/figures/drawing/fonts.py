"""Find installed fonts for the letters that a figure's own font lacks."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.text import Text

_warned_of: set[str] = set()


def supply_letters(*drawn: Artist) -> None:
    """Add fallback fonts for any letters in a figure, or in some axes, that the default font lacks.

    Warn, once for each letter, if no installed font has it.
    """
    texts = [text for each in drawn for text in each.findobj(Text)]
    letters = {letter for text in texts for letter in text.get_text() if not letter.isascii()}
    missing, families = {letter for letter in letters if letter.isprintable()}, []
    missing -= _letters_in(font_manager.findfont(font_manager.FontProperties()), missing)
    for font in _installed() if missing else ():
        if found := _letters_in(font.fname, missing):
            missing -= found
            families.append(font.name)
        if not missing:
            break
    for text in texts if families else ():
        text.set_fontfamily([*text.get_fontfamily(), *families])
    if missing - _warned_of:
        _warned_of.update(missing)
        warnings.warn(
            f"no installed font has {' '.join(sorted(missing)[:10])}, so figures show boxes. "
            "Install one that does, such as Noto Sans for that script (on Debian, fonts-noto or "
            "fonts-noto-cjk), or save as .svg, which leaves the letters to your viewer's fonts.",
            stacklevel=2,
        )


def _letters_in(path: str, letters: set[str]) -> set[str]:
    try:
        font = font_manager.get_font(path)
    except (OSError, RuntimeError):  # removed since Matplotlib listed it
        return set()
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _installed() -> Iterator[font_manager.FontEntry]:
    """Yield the installed upright fonts, with the plain sans-serif ones first.

    A `Last Resort` font is left out, since it has only a box for every letter.
    """
    _add_new_fonts()
    fonts = [f for f in font_manager.fontManager.ttflist if "last" not in f.name.lower()]
    upright = [font for font in fonts if font.style == "normal"]
    yield from sorted(upright, key=lambda f: (f.weight != 400, "Sans" not in f.name, f.name))


@cache
def _add_new_fonts() -> None:
    """Register the fonts that were installed since Matplotlib cached its list of them."""
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:
        with suppress(OSError, RuntimeError, ValueError):  # as for a font of bitmaps
            font_manager.fontManager.addfont(path)
