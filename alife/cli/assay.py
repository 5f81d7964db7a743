"""`alife assay`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alife.cli.results import Confidence
from alife.cli.run import INTERRUPTED, overrides_of
from alife.cli.trust import Trust
from alife.errors import InputError
from alife.files import shell

if TYPE_CHECKING:
    from alife.runs.batch import Summary
    from alife.store.claim import Claim


def assay(
    specimen: Annotated[list[str], typer.Argument(help="Specimens' files, or names in the zoo.")],
    world: Annotated[
        str | None,
        typer.Option(
            "--in",
            help="A scenario, which they have to themselves, or a run folder, to join its world.",
            show_default="eden, or earth for those with no genome",
        ),
    ] = None,
    at: Annotated[
        int | None, typer.Option(metavar="STEP", help="Of that run.", show_default="its last")
    ] = None,
    run: Annotated[
        str | None, typer.Option(help="Which run of the folder.", show_default="the first")
    ] = None,
    knock_outs: Annotated[
        bool, typer.Option("--knock-outs", help="Set one against itself without each of its rules.")
    ] = False,
    n: Annotated[int, typer.Option("--n", min=1, help="The copies of each.")] = 20,
    band: Annotated[
        str | None, typer.Option(help="Where they are released.", show_default="anywhere")
    ] = None,
    steps: Annotated[int, typer.Option(min=2, help="From their release on.")] = 400,
    replicates: Annotated[int, typer.Option(min=1, help="Runs, each with its own seed.")] = 10,
    seed: Annotated[str | None, typer.Option(metavar="N", help="The first run's.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Overrides any key. May be repeated."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The run folder.", show_default="runs/assay-NAMES")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Worker processes.", show_default="one for each core")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    confidence: Confidence = 0.95,
    as_json: Annotated[bool, typer.Option("--json", help="Print the rows as JSON.")] = False,
    trust: Trust = False,
) -> None:
    """Set specimens against each other, or one against its knock-outs, with mutation off."""
    from alife.results.request import check_confidence
    from alife.runs.batch import run_batch
    from alife.runs.planning.assay_checks import check_room
    from alife.runs.planning.assays import Assay
    from alife.runs.planning.setups import plan, slug
    from alife.specimens.specimen import Specimen

    check_confidence(confidence)
    overrides = overrides_of(assignments or ())
    if seed is not None:
        if "seed" in overrides:
            raise InputError("--seed and --set seed are both given. Give only one of them.")
        overrides |= overrides_of([f"seed={seed}"])
    # A copy of a file that has been edited still has the old name inside.
    specimens = [Specimen.load(each).changed(name=Path(each).stem[:100]) for each in specimen]
    wanted = Assay(specimens, world, at, run, knock_outs, n, band, steps, replicates, overrides)
    scenario = wanted.scenario()
    setups = plan([scenario], runs_here=scheduler is None)
    check_room(scenario, max(len(specimens), 2))
    names = ["knock-outs" if knock_outs else "assay", *(slug(each.name) for each in specimens)]
    folder, command = (
        out or Path("runs", "-".join(names)[:100]),
        shell.join(["alife", *sys.argv[1:]]),
    )

    def conclude(summary: "Summary", claim: "Claim") -> None:
        if not summary.failures:
            _tell(folder, claim, confidence, as_json)

    try:
        summary = run_batch(setups, folder, workers, scheduler, True, command, conclude)
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoints.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    if summary.failures:
        raise typer.Exit(1)


def _tell(folder: Path, claim: "Claim", confidence: float, as_json: bool) -> None:
    from alife.results.plots import plotting
    from alife.results.plots.drawing import figures
    from alife.results.reading.reader import Reader
    from alife.results.report.assays import assay_in_words
    from alife.results.request import ask

    reader = Reader(folder)
    figure, path = plotting.plot(ask(reader, confidence=confidence), "assay"), reader.layout.figures
    claim.write(path / "assay.png", figures.as_bytes(figure))
    if as_json:
        print(figure.numbers.to_json(orient="records", indent=1))
    else:
        print(f"{assay_in_words(figure.numbers, confidence)}\n\nFigure: {path / 'assay.png'}")
