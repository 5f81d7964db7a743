"""Define the colours of every picture, which can be told apart with any common colour blindness."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, cycle
from zlib import crc32

import numpy as np

from alife.terms import Array

# Okabe and Ito's qualitative colours, then some of Paul Tol's.
DISTINCT = (
    *("#0072B2", "#009E73", "#D55E00", "#E69F00", "#56B4E9", "#CC79A7", "#000000"),
    *("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#888888", "#117733"),
)

# Steps along viridis. Lightness alone orders them, from pale plants to dark top predators.
LEVELS = (
    *("#DDE318", "#A0DA39", "#63CB5F", "#32B67A", "#1F9F88"),
    *("#24868E", "#2E6E8E", "#3A548C", "#46337E", "#440154"),
)

# There are far more forms than colours. The count is a prime, so that two forms which differ only
# in a level or one digit never share one.
FORMS = (
    *DISTINCT[:6],
    *DISTINCT[7:12],
    *("#117733", "#F0E442", "#88CCEE", "#CC6677", "#661100", "#6699CC", "#EE3377", "#BBCC33"),
)

# Steps along inferno, from pale and hungry to dark and full.
ENERGY = ("#F6D746", "#FCA50A", "#F37819", "#DD513A", "#BC3754", "#932667", "#6A176E", "#320A5E")

# Steps along plasma, from the start of a chain of conversions to its end.
CHAIN = ("#F9C932", "#F89540", "#E56B5D", "#CC4778", "#A82296", "#7E03A8", "#4B03A1", "#0D0887")

# Each is as far as can be from those before it, from the ground and from wild cells.
SPECIES = (
    *("#2E9E6B", "#742C98", "#ECC844", "#B03814", "#B0BCF8", "#BC5C8C", "#A4E08C", "#1480EC"),
    *("#386814", "#F88C5C", "#74382C", "#988C14", "#F85C74", "#8C74BC", "#504474", "#74A450"),
    *("#8C1450", "#20BCC8", "#148098", "#A47450", "#F88CD4", "#D48CF8", "#B02C8C", "#205CB0"),
    *("#20A4EC", "#C82050", "#147450", "#E0B080", "#14C874", "#E0A444", "#2C8C20", "#74E0F8"),
    *("#BC7438", "#985CC8", "#C88CB0", "#5C6838", "#74C85C", "#684414", "#A45C5C", "#E05CB0"),
    *("#F8BCEC", "#804468", "#C86814", "#C82074", "#C88074", "#7498C8", "#747414", "#BCA414"),
)

# The learners of the levels have the clearest colours, and the baselines are grey and black.
_BUILT_IN = {
    **{"bayes": "#0072B2", "genetic": "#009E73", "analogy": "#D55E00", "rules": "#E69F00"},
    **{"gradient": "#56B4E9", "process": "#CC79A7", "market": "#882255", "clan": "#999933"},
    **{"regulation": "#332288", "ecology": "#117733", "master": "#88CCAA", "drift": "#AA4499"},
    **{"still": "#DDCC77", "oracle": "#661100", "random": "#888888", "greedy": "#000000"},
}
_OF_OTHER_LEARNERS = ("#EE3377", *SPECIES[1:])
LEARNERS = (*_OF_OTHER_LEARNERS, *_BUILT_IN.values())

# The colours of a mechanism's field, from least to most, and of the bodies that stand on it.
FIELD = ("#FCFBF7", "#E3F1E4", "#C2E5CF", "#93D4C3", "#5FBDC0", "#389FC0", "#2479B5", "#1C4F9C")
ON_A_FIELD = "#B5411B"
UNLIT = "#DDE1E6"  # a body of any other species than the one that is lit up
NO_AMOUNT = "#9AA0A8"  # a body that does not use the gene that is shown

PAPER = "#FFFFFF"
EMPTY = "#FCFBF7"
WILD = "#CDC5B8"
WILD_ALONE = "#3A3F47"  # where there are no organisms to stand out against it
RED_FOOD, BLUE_FOOD = "#EC9C85", "#85B0E6"  # wild cells, where there are two kinds
ROCK = "#A8322D"
SEA = "#4A86C8"  # a region that begins as rock, unless it has a colour of its own
LANDS = ("#7FB24B", "#D9B54A", "#3F9B8F", "#F08A3C", "#A08CB4", "#0B7A3B", "#B5715A")  # the others

# Text, and the page's panels, lines and highlights.
TEXT = "#23272E"
FAINT_TEXT = "#69707A"
PANEL = "#F4F3EF"
RULE = "#D8D6CF"
ACCENT = "#C43C00"


def distinct(index: int) -> str:
    """Return the colour for the band, plotted line or lineage with this index. Colours repeat."""
    return DISTINCT[index % len(DISTINCT)]


def of_learners(labels: Iterable[str]) -> dict[str, str]:
    """Return a colour for each learner's label, all different until the colours run out.

    Adding a label at the end changes no earlier label's colour. A built-in learner has its own
    colour in every world. `frozen NAME` gets the colour of NAME, unless that is taken.
    """
    colours: dict[str, str] = {}
    repeats = cycle(LEARNERS)
    for label in dict.fromkeys(labels):
        name = "oracle" if label == "reference" else label.removeprefix("frozen ")
        wanted = (_BUILT_IN.get(name), *LEARNERS)
        free = (each for each in wanted if each and each not in colours.values())
        colours[label] = next(chain(free, repeats))
    return colours


def of_species(name: str) -> str:
    """Return a species' colour, picked by a hash of its name. Two species may get the same one."""
    return SPECIES[crc32(name.encode()) % len(SPECIES)]


def of_species_together(names: Iterable[str]) -> dict[str, str]:
    """Return a different colour for each of these species, by name.

    Each gets its usual colour, which comes from a hash of its name, unless an earlier species has
    taken it. Put the most important first, since after 48 species the colours are paler.
    """
    colours, taken, spare = dict[str, str](), set[str](), _species_colours()
    for name in dict.fromkeys(names):
        wanted = chain([of_species(name)], spare)
        colours[name] = next(each for each in wanted if each not in taken)
        taken.add(colours[name])
    return colours


def _species_colours() -> Iterator[str]:
    """Yield each colour in the palette for species, and then paler tints of them without end."""
    yield from SPECIES
    for lap in count():
        # Irrational steps in red, green and blue never come back to the same tint.
        whiteness = 0.4 + 0.3 * ((0.5 + lap * np.sqrt([2, 3, 5])) % 1)
        for colour in 255 - (255 - rgb(*SPECIES)) * (1 - whiteness):
            yield _as_text(colour)


def between(start: str, end: str, share: float) -> str:
    """Return the colour that lies a share of the way from one colour to another."""
    return _as_text(np.rint(np.array([1 - share, share]) @ rgb(start, end)))


def ramp(steps: Sequence[str], n: int) -> list[str]:
    """Return `n` colours that are spread evenly along a scale, from its first step to its last."""
    places = np.linspace(0, len(steps) - 1, n)
    return [between(steps[int(at)], steps[int(np.ceil(at))], at % 1) for at in places]


def farthest_from(taken: Iterable[str]) -> str:
    """Return the colour, of those for species, that is least like the nearest of some others."""
    gaps = np.linalg.norm(rgb(*SPECIES)[:, None] - rgb(*taken).astype(int), axis=2)
    return SPECIES[int(gaps.min(axis=1).argmax())]


def legible_on(colour: str) -> str:
    """Return the colour for text that is written on this one: white if it is dark."""
    return PAPER if rgb(colour)[0] @ (0.3, 0.59, 0.11) < 140 else TEXT


def _as_text(colour: Array) -> str:
    return f"#{colour.astype(np.uint8).tobytes().hex().upper()}"


def rgb(*colours: str) -> Array:
    """Return colours that are written as "#RRGGBB" as an array, uint8[colour, 3]."""
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.uint8)
