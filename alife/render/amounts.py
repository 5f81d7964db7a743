"""Colours for numbers whose range is not known beforehand: a gene, a memory or a field."""

from math import floor, log10

import numpy as np

from alife.render import colouring, palette
from alife.render.colouring import Inked, Legend, Scheme
from alife.render.scene import Scene
from alife.terms import Array

N_GRADES = len(palette.ENERGY)
OUTLYING = 1  # percent at each end, which would squeeze the rest into one colour
MAX_SAMPLES = 20_000
WILD_SHADE = 0.9


def _grades(values: Array, shown: Array) -> tuple[Array, list[str]]:
    """Each value's grade, and their labels. The bounds are round, so they seldom change."""
    known = shown[np.isfinite(shown)]
    known = known[:: len(known) // MAX_SAMPLES + 1] if len(known) else np.zeros(1)
    low, high = np.percentile(known.astype(float), [OUTLYING, 100 - OUTLYING])
    span = high - low or float(known.max()) - low or abs(low) or 1.0
    power = 10.0 ** floor(log10(span / N_GRADES))
    step = next(n * power for n in (1, 2, 5, 10, 20) if n * power * N_GRADES >= span)
    bounds = (floor(low / step) + np.arange(N_GRADES)) * step
    return np.searchsorted(bounds[1:], values, "right"), [f"{each:.6g}+" for each in bounds]


def scheme_of(title: str, values: Array) -> Scheme:
    """For a number that each organism has, or lacks if it is NaN."""
    is_missing = np.isnan(values)
    if np.isin(values, (0, 1)).all():
        colours = [palette.ENERGY[0], palette.ENERGY[-1]]
        grades, labels = values.astype(int), ["0", "1"]
    else:
        colours, (grades, labels) = list(palette.ENERGY), _grades(values, values)
    entries = list(zip(labels, colours, strict=True))
    entries += [("none", palette.NO_AMOUNT)] * bool(is_missing.any())
    choices = np.where(is_missing, len(colours), grades)
    return Scheme([*colours, palette.NO_AMOUNT], choices, Legend(title, entries))


def ink_field(scene: Scene, title: str, values: Array) -> tuple[Inked, Legend]:
    """It takes the place of the ground's colours, and shows through wild cells."""
    is_body, shades = scene.owners >= 0, palette.rgb(*palette.FIELD)
    grades, labels = _grades(values, values[~(is_body | scene.rocks)])
    plain = colouring.ink(scene._replace(roles=None), is_body, [palette.ON_A_FIELD], palette.WILD)
    own = len(plain.colours) + grades + N_GRADES * scene.cells
    inks = np.where(is_body | scene.rocks, plain.inks[:-1].reshape(own.shape), own)
    colours = np.vstack([plain.colours, shades, (WILD_SHADE * shades).astype(np.uint8)])
    entries = list(zip(labels, palette.FIELD, strict=True))
    entries += [("body", palette.ON_A_FIELD)] * bool(is_body.any())
    inked = plain._replace(inks=np.append(inks, plain.inks[-1]).astype(np.uint8), colours=colours)
    return inked, Legend(title, entries)
