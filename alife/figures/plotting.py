"""Choose the figures that suit a batch and a request, draw them, and save them."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from alife.errors import InputError, suggest
from alife.figures.drawing import canvas, fonts, own_axes
from alife.figures.drawing.canvas import NothingToDraw, Plot
from alife.figures.drawing.own_axes import Drawn, OwnAxes
from alife.figures.kinds import (
    AGAINST,
    BASELINE,
    CONFIDENCE,
    KINDS,
    OF_LEARNERS,
    OF_PAIRS,
    OF_TRIALS,
    OVERLAY,
    PER_AREA,
)
from alife.results.export import frame_as_csv
from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant, find_variant
from alife.results.request import Request
from alife.store.files import write_atomically

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "webp")
MAX_NAME_BYTES = 80  # which leaves room for the folders in a path on Windows


def _why_unfit(kind: str, entries: Sequence[StoredVariant]) -> str | None:
    """Return why this kind of figure cannot be drawn from these variants, or None if it can."""
    if not entries:
        return KINDS[kind].why_no_data
    why_unfit = KINDS[kind].why_unfit
    return why_unfit(entries) if why_unfit else None


def fits(request: Request, kind: str, variants: Sequence[str] | None = None) -> bool:
    """Tell whether a kind of figure can be drawn from a batch's variants and their logs."""
    return _why_unfit(kind, _drawable_variants(request, kind, variants)) is None


def _drawable_variants(
    request: Request, kind: str, variants: Sequence[str] | None
) -> list[StoredVariant]:
    """Return the variants that have the data that a kind of figure needs.

    If `variants` lists names, only the variants so named are returned.
    """
    needs = (Reader.begun_runs, *KINDS[kind].needs)
    entries = [e for e in request.totals.entries if all(need(request.reader, e) for need in needs)]
    if entries and variants:
        found = (find_variant(entries, str(name)) for name in variants)
        entries = list({entry.key: entry for entry in found}.values())
    return entries


def _kinds_taking(options: Sequence[str]) -> list[str]:
    return [name for name, kind in KINDS.items() if set(options) <= set(kind.takes)]


def kinds_after_run(request: Request) -> list[str]:
    """Return the kinds of figure that `alife run` draws when it ends.

    First comes the learners' report card if there are trials, or else the population by band, and
    then the map. Others are added for what the scenarios have, such as regions or species.
    """
    if request.is_of_a_search:
        return ["search"]
    added = (k for k in KINDS if any(map(KINDS[k].is_drawn_after_run, request.totals.entries)))
    first = "card" if fits(request, "card") else "bands"
    return [first, "map", *(kind for kind in added if fits(request, kind))]


def usual_kinds(
    request: Request, options: Sequence[str], variants: Sequence[str] | None = None
) -> list[str]:
    """Return the kinds of figure to draw if the user names none, the most informative first.

    They are the kinds that fit the batch and take all these options.
    """
    if request.is_of_a_search and not options and not variants:
        return ["search"]
    kinds = [k for k in _kinds_taking(options) if KINDS[k].is_usual(request) and fits(request, k)]
    if not variants:
        return kinds
    # A few chosen variants make no design, but each may be a trial.
    of_trials = [kind for kind in OF_TRIALS if fits(request, kind, variants)]
    return [kind for kind in kinds if not KINDS[kind].why_unfit or kind in of_trials]


def comparing_kinds(request: Request) -> list[str]:
    """Return the kinds of figure that illustrate what `alife compare` reports."""
    if request.is_of_a_search:
        return ["search"]
    if not request.is_of_learners and not request.is_of_trials:
        return ["comparison"]
    own = OF_TRIALS if request.is_of_trials else OF_PAIRS | OF_LEARNERS
    kinds = [kind for kind in _kinds_taking(request.filters.given) if kind in own]
    return [kind for kind in kinds if not own[kind].why_unfit or fits(request, kind)]


def plot(request: Request, kind: str, variants: Sequence[str] | None = None) -> Plot:
    """Draw one kind of figure, or raise an InputError that says why it cannot be drawn."""
    entries = _checked_variants(request, kind, variants)
    with canvas.styled():
        figure = KINDS[kind].draw(request, entries)
    fonts.supply_letters(figure)
    return figure


def plot_into(ax: OwnAxes, request: Request, kind: str, variants: Sequence[str] | None) -> Drawn:
    """Draw one kind of figure into a user's axes, or raise an InputError and leave them alone."""
    given, entries = own_axes.checked(ax), _checked_variants(request, kind, variants)
    takes = KINDS[kind].takes
    ways = ["choose with `variant=`"] * (len(entries) > 1)
    if places := [f"`{name}=`" for name in ("band", "region", "learner") if name in takes]:
        ways.append(f"filter with {' or '.join(places)}")
    if OVERLAY in takes and len(entries) > 1 and not request.overlay:
        ways.append("draw the variants together with `overlay=True`")
    ways += ["choose a key with `against=`"] * (AGAINST in takes)
    hint = f"For fewer panels, {'; or '.join(ways)}." * bool(ways)
    draw = partial(KINDS[kind].draw, request, entries)
    is_lone = not isinstance(ax, Iterable)
    return own_axes.draw_into(given, is_lone, draw, hint, KINDS[kind].is_to_scale)


def plot_or_notice(request: Request, kind: str, variants: Sequence[str] | None = None) -> Plot:
    """Draw one kind of figure or, if the runs left nothing to draw, a notice that says why.

    Returning a notice instead of raising lets the caller go on to its other figures.
    """
    try:
        return plot(request, kind, variants)
    except NothingToDraw as why:
        with canvas.styled():
            return canvas.notice(f'Nothing to draw as "{kind}": {why}')


def check_options_apply(request: Request, kinds: Sequence[str]) -> None:
    """Refuse an option like `--baseline` if it would change none of the figures asked for."""
    for option in (PER_AREA, BASELINE, CONFIDENCE):
        if request.has_default(option):
            continue
        flag = f"--{option.replace('_', '-')}"
        using = [name for name, kind in KINDS.items() if option in kind.affected_by]
        if option == CONFIDENCE and not request.overlay:
            using.remove("levels")  # which has intervals only when it is overlaid
        if set(using).isdisjoint(kinds) and set(kinds) <= set(KINDS):
            raise InputError(
                f"{flag} has no effect on {', '.join(kinds)}. Leave it out, or choose from: "
                f"{', '.join(using)}."
            )
    if request.per_area and request.measure and str(request.measure).lower() != "density":
        raise InputError(
            "--per-area has no effect on a --measure. Leave it out or, for organisms per area, "
            "give --measure density."
        )


def _checked_variants(
    request: Request, kind: str, variants: Sequence[str] | None
) -> list[StoredVariant]:
    """Return the variants to draw in one kind of figure, after checking that it can be drawn.

    Raise an InputError if the kind is unknown, or does not suit the batch or the user's options.
    """
    if kind not in KINDS:
        raise InputError(f'there is no figure named "{kind}". {suggest(kind, KINDS)}')
    if unfit := [option for option in request.given if option not in KINDS[kind].takes]:
        raise InputError(
            f'"{kind}" does not take --{unfit[0]}. Leave it out, or choose from: '
            f"{', '.join(_kinds_taking(unfit[:1]))}."
        )
    entries = _drawable_variants(request, kind, variants)
    if why := _why_unfit(kind, entries):
        others = ", ".join(each for each in KINDS if each != kind and fits(request, each))
        raise InputError(
            f'{request.reader.folder} has nothing to draw as "{kind}": {why}'
            + request.reader.failures() * (not entries)
            + f"\nFigures that fit it: {others}." * bool(others)
        )
    if KINDS[kind].needs_every_step:
        request.reader.check_whole(f'"{kind}"')
    if "steps" in KINDS[kind].takes:
        request.totals.among(entries).check_window()
    return entries


def save(figure: canvas.Plot, path: Path, numbers: bool) -> list[Path]:
    """Write a figure and, if asked, its numbers as a CSV file beside it. Return the paths."""
    if (suffix := path.suffix.lower().lstrip(".")) not in FORMATS:
        raise InputError(f"{path}: a figure's name must end in one of: .{', .'.join(FORMATS)}.")
    write_atomically(path, canvas.as_bytes(figure, suffix))
    if not numbers:
        return [path]
    write_atomically(path.with_suffix(".csv"), map(str.encode, frame_as_csv(figure.numbers)))
    return [path, path.with_suffix(".csv")]


def save_all(
    request: Request,
    kinds: Iterable[str],
    variants: Sequence[str] | None = None,
    numbers: bool = False,
) -> list[Path]:
    """Draw each kind of figure into the run folder's `figures`, and return the paths."""
    paths = []
    for kind in kinds:
        figure = plot_or_notice(request, kind, variants)
        paths += save(figure, usual_path(request, kind, variants), numbers)
    return paths


def usual_path(request: Request, kind: str, variants: Sequence[str] | None = None) -> Path:
    """Return a figure's default path, whose name gives its kind and the request's options.

    So a figure drawn with other options, or of other variants, does not overwrite this one.
    """
    chosen, window = request.filters, request.filters.steps
    parts = [kind, str(request.measure or ""), *request.against, *chosen.band, *chosen.learner]
    parts += [*chosen.region, *request.species, request.colour or "", *(variants or ())]
    parts += [f"level-{level}" for level in chosen.level]
    parts += [f"{window.start}-{window.stop or 'on'}"] if window else []
    changed = [option for option in KINDS[kind].affected_by if not request.has_default(option)]
    parts += ["per-area" * (PER_AREA in changed), "overlay" * request.overlay]
    parts += [f"{o}-{getattr(request, o)}" for o in (BASELINE, CONFIDENCE) if o in changed]
    parts += [f"at-{request.at}"] * (request.at is not None)
    words = "-".join(re.findall(r"\w+", " ".join(parts)))
    # A digest tells apart the requests whose words are cut short, or differ only in a sign.
    if len(words.encode()) > MAX_NAME_BYTES or re.search(r"[<>]|[-=]-\d", "".join(parts)):
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:6]
        words = f"{words.encode()[:MAX_NAME_BYTES].decode(errors='ignore')}-{digest}"
    return request.reader.layout.figures / f"{words}.png"
