"""Define the commands that read a run folder: `plot`, `compare` and `report`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from alife.cli import preview
from alife.cli.options import AsJson, Confidence, Folder, Trust, check_suffix
from alife.errors import AlifeError
from alife.store.files import write_atomically

if TYPE_CHECKING:
    from alife.results.request import Request

Measure = Annotated[
    str | None,
    typer.Option(
        help="What to measure in each run, such as `share`, `score`, `organisms`, `density`, "
        "`mean_level`, `extinct`, `time_to_extinction`, `species`, `rarefied_species:20` or "
        "`'time_to:organisms>=100'`. It may also be a column of the table `bands`, or a "
        "mechanism's measure.",
        show_default="score in a trial, share if learners compete, otherwise organisms",
    ),
]
Baseline = Annotated[
    str | None, typer.Option(help="The learner or variant to compare the others with.")
]
Band = Annotated[
    list[str] | None, typer.Option(help="Count only this climate band. May be repeated.")
]
Region = Annotated[list[str] | None, typer.Option(help="Count only this region. May be repeated.")]
Level = Annotated[
    list[int] | None, typer.Option(help="Count only organisms of this level. May be repeated.")
]
Learner = Annotated[
    list[str] | None, typer.Option(help="Count only organisms with this learner. May be repeated.")
]
Steps = Annotated[
    str | None,
    typer.Option(
        metavar="FROM:TO",
        help="Use only the steps from FROM up to but not including TO. One number is one step.",
    ),
]


def _ask(folder: Path, **options: Any) -> "Request":
    """Turn a command's options into a `Request`, which says what to read from a run folder.

    Options that the user did not give, which are None or `[]`, are left out.
    """
    from alife.results.reading.reader import Reader
    from alife.results.request import ask

    return ask(Reader(folder), **{name: v for name, v in options.items() if v not in (None, [])})


def plot(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR",
            help="A folder written by `alife run`. For a map or a globe, you may give a "
            "scenario instead.",
        ),
    ],
    kind: Annotated[
        str | None,
        typer.Argument(
            help="The kind of figure, such as "
            "bands, regions, latitudes, levels, map, globe, range, learners, shares, "
            "learning, measures, guide, species, web, tissues, conversions, card, scores, "
            "recovery, series, comparison, effects, response, sensitivity, ranking or search.",
            show_default="all that apply",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The .png, .svg or .pdf file to write.", show_default="in DIR/figures"),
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
        typer.Option(
            metavar="KEY",
            help="The swept key to put on the axis of a `response`. Give two for a phase diagram.",
        ),
    ] = None,
    baseline: Baseline = None,
    confidence: Confidence = 0.95,
    numbers: Annotated[
        bool, typer.Option("--numbers", help="Write each figure's numbers to a CSV file beside it.")
    ] = False,
    colour: Annotated[
        str | None,
        typer.Option(
            help="What to colour a map or a globe by: level, role, species, conversions, a "
            "substance, or anything else that `alife export` takes for a film.",
            show_default="role in a world with tissues, otherwise level",
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            metavar="STEP", help="The step that a map or a globe shows.", show_default="the last"
        ),
    ] = None,
    species: Annotated[
        list[str] | None, typer.Option(help="Draw where this species lives. May be repeated.")
    ] = None,
    trust: Trust = False,
) -> None:
    """Draw figures of the runs in a folder."""
    from alife.figures import plotting

    options: dict[str, Any] = {
        **{"band": band, "region": region, "level": level, "learner": learner, "steps": steps},
        **{"measure": measure, "per_area": per_area, "overlay": overlay, "against": against},
        **{"baseline": baseline, "confidence": confidence, "colour": colour},
        **{"at": at, "species": species},
    }
    if preview.is_scenario(folder):
        options |= {"confidence": confidence != 0.95, "at": at is not None}
        given = [name for name, value in options.items() if value]
        print(*preview.plot_scenario(folder, kind, out, variant, numbers, given), sep="\n")
        return
    request = _ask(folder, **options)
    if kind or out:
        usual = "range" if species else "regions" if region else "bands" if at is None else "map"
        kinds = [(kind or usual).lower()]
        plotting.check_options_apply(request, kinds)
        figure = plotting.plot(request, kinds[0], variant)
        path = out or plotting.usual_path(request, kinds[0], variant)
        paths = plotting.save(figure, path, numbers)
    else:
        kinds = plotting.usual_kinds(request, request.given, variant) or ["bands"]
        plotting.check_options_apply(request, kinds)
        paths = plotting.save_all(request, kinds, variant, numbers)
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
    effects: Annotated[
        bool,
        typer.Option(
            "--effects", help="Show the effect of each swept key, and how pairs of keys interact."
        ),
    ] = False,
    as_json: AsJson = False,
    figures: Annotated[bool, typer.Option(help="Draw figures of the comparison too.")] = True,
) -> None:
    """Compare learners, or the variants of a sweep, with confidence intervals."""
    from alife.results.text.findings import put_in_words

    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    request = _ask(folder, measure=measure, baseline=baseline, confidence=confidence, **filters)
    table = request.effects if effects else request.comparison
    if n_left_out := int((request.reader.runs["status"] != "finished").sum()):
        print(f"Runs left out because they are not finished: {n_left_out:,}.", file=sys.stderr)
    if as_json:
        rows = table.reset_index() if request.is_of_a_search else table
        print(rows.to_json(orient="records", indent=1))
        return
    print(put_in_words(table))
    if figures:
        _draw_comparison(request, effects)


def _draw_comparison(request: "Request", effects: bool) -> None:
    """Save the figures that go with `alife compare`, or say why that cannot be done."""
    from alife.figures import plotting

    kinds = ["effects"] if effects else plotting.comparing_kinds(request)
    if not effects and "comparison" not in kinds:  # the others have their own subjects
        request = replace(request, measure=None)
    try:
        paths = plotting.save_all(request, kinds)
    except (AlifeError, OSError) as error:  # as in a folder that is only to be read
        print(f"No figures: {error}", file=sys.stderr)
    else:
        print("\nFigures:", *paths, sep="\n  ")


def report(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(help="The HTML file to write.", show_default="DIR/report.html")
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
    """Write a report on the runs in a folder, as one HTML page that needs no other file."""
    from alife.figures.report import report_page

    out = out or folder / "report.html"
    check_suffix(out, ".html", ".htm")
    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    request = _ask(folder, measure=measure, baseline=baseline, confidence=confidence, **filters)
    write_atomically(out, report_page(request).encode())
    print(out)
