"""Define the filters, which choose bands, regions, levels, learners and a window of steps."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.results.reading.names import listing
from alife.results.reading.variants import (
    StoredVariant,
    all_labels,
    all_regions,
    bands_north_to_south,
)
from alife.terms import N_LEVELS

Levels = int | Iterable[int] | None
Span = int | slice | range | str | None

FILTERS = ("band", "level", "learner", "steps", "region")


class Window(NamedTuple):
    """A window is the steps from `start` up to but not including `stop`."""

    start: int
    stop: int | None  # left out, as in a slice

    def __str__(self) -> str:
        if self.stop is None:
            return f"from step {self.start:,} on"
        if self.stop == self.start + 1:
            return f"at step {self.start:,}"
        return f"in steps {self.start:,} to {self.stop - 1:,}"


class Filters(NamedTuple):
    """Filters say which part of each run is asked about. An empty one lets everything pass."""

    band: tuple[str, ...] = ()
    level: tuple[int, ...] = ()
    learner: tuple[str, ...] = ()
    steps: Window | None = None
    region: tuple[str, ...] = ()

    @property
    def given(self) -> list[str]:
        """Return the names of the filters that are not empty."""
        return [name for name in FILTERS if getattr(self, name)]

    def fits(self, entry: StoredVariant) -> bool:
        """Tell whether a variant has anything that a user's filters could select.

        It must have at least one of the chosen bands, one of the chosen regions and one of the
        chosen learners, where any were chosen. A filter by level requires only that it has
        organisms.
        """
        return (
            (not self.band or not set(self.band).isdisjoint(entry.bands))
            and (not self.region or not set(self.region).isdisjoint(all_regions([entry])))
            and (not self.learner or not set(self.learner).isdisjoint(entry.labels))
            and (not self.level or bool(entry.learners))
        )

    def words(self, usual_steps: str = "") -> str:
        """Return words to follow a measure's name: ` of greedy in equator, in steps 10 to 19`."""
        whose = [" + ".join(self.learner)] * bool(self.learner)
        whose += [f"level {' + '.join(map(str, self.level))}"] * bool(self.level)
        text = f" of {' at '.join(whose)}" * bool(whose)
        places = self.band or self.region
        text += f" in {' + '.join(places)}" * bool(places)
        steps = str(self.steps or usual_steps)
        return f"{text}{',' * bool(text)} {steps}" if steps else text


def select(
    entries: Sequence[StoredVariant],
    band: Any = None,
    level: Any = None,
    learner: Any = None,
    steps: Span = None,
    region: Any = None,
) -> Filters:
    """Check a user's choices against the batch's variants, and return them as Filters.

    Each choice but `steps` may be one value or several.
    """
    levels = [str(each) for each in range(1, N_LEVELS + 1)]
    filters = Filters(
        _chosen("band", band, bands_north_to_south(entries)),
        tuple(map(int, _chosen("level", level, levels))),
        _chosen("learner", learner, all_labels(entries)),
        None if steps is None else _window(steps),
        _chosen("region", region, all_regions(entries)),
    )
    if filters.band and filters.region:
        raise InputError("no log counts by band and region at once. Leave out one of the two.")
    if entries and not any(map(filters.fits, entries)):
        raise InputError(f"no variant has organisms{filters.words()}. Leave a filter out.")
    return filters


def _chosen(kind: str, given: Any, choices: Sequence[str]) -> tuple[str, ...]:
    """Match the bands, regions or learners that a user named to those that exist.

    `given` is one name or several, and `choices` are the valid names. The matches are returned in
    the user's order, each once.
    """
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    names = [str(name) for name in (given if several else [given])]
    if not names:
        raise InputError(f"the list of {kind}s is empty. Name one, or give None for all.")
    return tuple(dict.fromkeys(_one_of(kind, name, choices) for name in names))


def _one_of(kind: str, name: str, choices: Sequence[str]) -> str:
    """Return the one of `choices` that a user's name for a band, region or learner means.

    Case, hyphens and underscores may differ. A name that matches none is refused.
    """
    for spell in (str, lambda text: text.lower().replace("_", " ").replace("-", " ")):
        if len(found := [each for each in choices if spell(each) == spell(name)]) == 1:
            return found[0]
    lacking = "regions" if kind == "region" else "organisms"
    hint = f"Choose from: {listing(choices)}." if choices else f"These runs have no {lacking}."
    raise InputError(f'there is no {kind} "{name}". {hint}')


def _window(steps: Any) -> Window:
    """Parse a user's choice of steps into a Window, which has a start and a stop.

    The choice is one step, a slice, a range or text like `1500:2000`.
    """
    ends: list[Any] = []
    if isinstance(steps, str):
        parts = [part.strip().replace(",", "").replace("_", "") for part in steps.split(":")]
        ends = [int(part) if part.isdecimal() else part or None for part in parts]
    elif isinstance(steps, slice | range) and steps.step in (None, 1):
        ends = [steps.start, steps.stop]
    elif isinstance(steps, Integral):
        ends = [steps]
    if len(ends) == 1 and isinstance(ends[0], Integral):
        ends.append(int(ends[0]) + 1)
    if len(ends) != 2 or not all(
        e is None or (isinstance(e, Integral) and int(e) >= 0) for e in ends
    ):
        raise InputError(
            f"steps {steps!r}: give one step, or a window from 0 up that leaves out its end, like "
            "1500:2000 or 1500: (in Python, also a slice)."
        )
    window = Window(int(ends[0] or 0), None if ends[1] is None else int(ends[1]))
    if window.stop is not None and window.stop <= window.start:
        raise InputError(
            f"the window of steps {window.start}:{window.stop} is empty, since it leaves out its "
            f"end. Give an end above its start, or {window.start} alone for that one step."
        )
    return window
