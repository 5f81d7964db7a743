"""The commands that read a run folder: `plot`, `compare` and `report`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from alife.cli import atlas
from alife.cli.trust import Trust
from alife.errors import AlifeError, InputError
from alife.files.disk import write_atomically

if TYPE_CHECKING:
    from alife.results.request import Request

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `alife run`.")]
Measure = Annotated[
    str | None,
    typer.Option(
        help="share, score, organisms, density, mean_level, extinct, time_to_extinction, "
        "species, rarefied_species:20, 'time_to:organisms>=100', a column of the bands table, "
        "a mechanism's measure, and more.",
        show_default="score in a trial, share if there are rivals, else organisms",
    ),
]
Baseline = Annotated[
    str | None, typer.Option(help="The learner or variant to compare the others with.")
]
Confidence = Annotated[float, typer.Option(help="Of the intervals.")]
Band = Annotated[list[str] | None, typer.Option(help="Only in this band. May be repeated.")]
Region = Annotated[list[str] | None, typer.Option(help="Only in this region. May be repeated.")]
Level = Annotated[list[int] | None, typer.Option(help="Only this level. May be repeated.")]
Learner = Annotated[list[str] | None, typer.Option(help="Only this learner. May be repeated.")]
Steps = Annotated[
    str | None,
    typer.Option(
        metavar="FROM:TO", help="Only these steps, or one. TO is left out, unlike in a film."
    ),
]


def _ask(folder: Path, **options: Any) -> "Request":
    from alife.results.reading.reader import Reader
    from alife.results.request import ask

    return ask(Reader(folder), **{name: v for name, v in options.items() if v not in (None, [])})


def plot(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR", help="A folder written by `alife run`, or for a map or globe a scenario."
        ),
    ],
    kind: Annotated[
        str | None,
        typer.Argument(
            help="bands, regions, latitudes, levels, map, globe, range, learners, shares, "
            "learning, measures, guide, species, web, tissues, card, scores, recovery, series, "
            "comparison, response, sensitivity, ranking, and more.",
            show_default="all that apply",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .png, .svg or .pdf file.", show_default="in DIR/figures")
    ] = None,
    per_area: Annotated[
        bool, typer.Option("--per-area", help="Count per 1,000 cells that can be lived on.")
    ] = False,
    variant: Annotated[
        list[str] | None, typer.Option(help="Draw only this variant. May be repeated.")
    ] = None,
    measure: Measure = None,
    band: Band = None,
    region: Region = None,
    level: Level = None,
    learner: Learner = None,
    steps: Steps = None,
    overlay: Annotated[
        bool, typer.Option("--overlay", help="Draw the variants as lines of one panel.")
    ] = False,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="The axis of a response. Twice for a phase diagram."),
    ] = None,
    baseline: Baseline = None,
    confidence: Confidence = 0.95,
    numbers: Annotated[
        bool, typer.Option("--numbers", help="Write what each figure shows beside it, as CSV.")
    ] = False,
    colour: Annotated[
        str | None,
        typer.Option(
            help="Colour a map or a globe by level, role or species.",
            show_default="role with tissues, else level",
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(metavar="STEP", help="Of a map or a globe.", show_default="the last"),
    ] = None,
    species: Annotated[
        list[str] | None, typer.Option(help="Whose range is drawn. May be repeated.")
    ] = None,
    trust: Trust = False,
) -> None:
    """Draw figures of a run or a batch."""
    from alife.results.plots import plotting, saving

    options: dict[str, Any] = {
        **{"band": band, "region": region, "level": level, "learner": learner, "steps": steps},
        **{"measure": measure, "per_area": per_area, "overlay": overlay, "against": against},
        **{"baseline": baseline, "confidence": confidence, "colour": colour},
        **{"at": at, "species": species},
    }
    if atlas.is_scenario(folder):
        options |= {"confidence": confidence != 0.95, "at": at is not None}
        given = [name for name, value in options.items() if value]
        print(*atlas.plot_scenario(folder, kind, out, variant, numbers, given), sep="\n")
        return
    request = _ask(folder, **options)
    if kind or out:
        usual = "range" if species else "regions" if region else "bands" if at is None else "map"
        kinds = [(kind or usual).lower()]
        plotting.check_heeded(request, kinds)
        figure = plotting.plot(request, kinds[0], variant)
        paths = saving.save(figure, out or saving.usual_path(request, kinds[0]), numbers)
    else:
        kinds = plotting.usual_kinds(request, request.given, variant) or ["bands"]
        plotting.check_heeded(request, kinds)
        paths = saving.save_all(request, kinds, variant, numbers)
    print(*paths, sep="\n")


def compare(
    folder: Folder,
    measure: Measure = None,
    baseline: Baseline = None,
    confidence: Confidence = 0.95,
    band: Band = None,
    region: Region = None,
    level: Level = None,
    learner: Learner = None,
    steps: Steps = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the rows as JSON.")] = False,
    figures: Annotated[bool, typer.Option(help="Draw the comparison too.")] = True,
) -> None:
    """Compare learners, or the variants of a sweep, with intervals over runs."""
    from alife.results.report.wording import put_in_words

    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    request = _ask(folder, measure=measure, baseline=baseline, confidence=confidence, **filters)
    table = request.comparison
    if n_left_out := int((request.reader.runs["status"] != "finished").sum()):
        print(f"Runs left out because they are not finished: {n_left_out:,}.", file=sys.stderr)
    if as_json:
        print(table.to_json(orient="records", indent=1))
        return
    print(put_in_words(table))
    if figures:
        _draw_comparison(request)


def _draw_comparison(request: "Request") -> None:
    from alife.results.plots import plotting, saving

    kinds = plotting.comparing_kinds(request)
    if request.measure and "comparison" not in kinds:  # the others have their own subjects
        request = replace(request, measure=None)
    try:
        paths = saving.save_all(request, kinds)
    except (AlifeError, OSError) as error:  # as in a folder that is only to be read
        print(f"No figures: {error}", file=sys.stderr)
    else:
        print("\nFigures:", *paths, sep="\n  ")


def report(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(help="The page.", show_default="DIR/report.html")
    ] = None,
    measure: Measure = None,
    baseline: Baseline = None,
    confidence: Confidence = 0.95,
    band: Band = None,
    region: Region = None,
    level: Level = None,
    learner: Learner = None,
    steps: Steps = None,
) -> None:
    """Write one self-contained HTML page about a batch."""
    from alife.results.report.page import report_page

    out = out or folder / "report.html"
    check_suffix(out, ".html", ".htm")
    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    request = _ask(folder, measure=measure, baseline=baseline, confidence=confidence, **filters)
    write_atomically(out, report_page(request).encode())
    print(out)


def check_suffix(out: Path, *suffixes: str) -> None:
    """So that a slip cannot overwrite a log, a checkpoint or a scenario."""
    if out.suffix.lower() not in suffixes:
        raise InputError(f"--out {out}: the file's name must end in {' or '.join(suffixes)}.")
