"""Define the command `alife assay`, which makes specimens compete."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alife import terminal
from alife.cli.options import AsJson, Assignments, Confidence, Scheduler, Trust, Workers
from alife.cli.run import INTERRUPTED, overrides_of
from alife.errors import InputError

if TYPE_CHECKING:
    from alife.experiments.batch import Summary
    from alife.store.lock import FolderLock


def assay(
    specimen: Annotated[
        list[str],
        typer.Argument(
            help="The specimens, which are saved organisms. Give their files or zoo names."
        ),
    ],
    world: Annotated[
        str | None,
        typer.Option(
            "--in",
            help="Where the specimens compete. Give a scenario for a world that they have to "
            "themselves, or a run folder for them to join a stored world.",
            show_default="eden, or cambrian if any has glands, or earth if none has a genome",
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            metavar="STEP", help="The step at which to join a stored run.", show_default="its last"
        ),
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(help="The run to join, if --in is a run folder.", show_default="the first"),
    ] = None,
    knock_outs: Annotated[
        bool,
        typer.Option(
            "--knock-outs",
            help="Set one specimen against copies of itself that each lack one rule.",
        ),
    ] = False,
    n: Annotated[
        int, typer.Option("--n", min=1, help="The number of copies of each specimen.")
    ] = 20,
    band: Annotated[
        str | None,
        typer.Option(
            help="The climate band in which to release the specimens.", show_default="anywhere"
        ),
    ] = None,
    steps: Annotated[
        int, typer.Option(min=2, help="The number of steps to run after the release.")
    ] = 400,
    replicates: Annotated[
        int, typer.Option(min=1, help="The number of runs, each with its own seed.")
    ] = 10,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="The seed of the first run.")
    ] = None,
    assignments: Assignments = None,
    out: Annotated[
        Path | None, typer.Option(help="The run folder to write.", show_default="runs/assay-NAMES")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    confidence: Confidence = 0.95,
    as_json: AsJson = False,
    trust: Trust = False,
) -> None:
    """Make specimens compete, to measure which does better. Mutation is switched off."""
    from alife.experiments.assays import Assay, check_room
    from alife.experiments.batch import run_batch
    from alife.experiments.planning.setups import plan, slug
    from alife.results.request import check_confidence
    from alife.world.specimens.specimen import Specimen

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
        terminal.join(["alife", *sys.argv[1:]]),
    )

    def conclude(summary: "Summary", claim: "FolderLock") -> None:
        if not summary.failures:
            _report(folder, claim, confidence, as_json)

    try:
        summary = run_batch(setups, folder, workers, scheduler, True, command, conclude)
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoints.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    if summary.failures:
        raise typer.Exit(1)


def _report(folder: Path, claim: "FolderLock", confidence: float, as_json: bool) -> None:
    """Print an assay's result, and save its figure in the run folder."""
    from alife.figures import plotting
    from alife.figures.drawing import canvas
    from alife.results.reading.reader import Reader
    from alife.results.request import ask
    from alife.results.text.sheets import assay_in_words

    reader = Reader(folder)
    figure, path = plotting.plot(ask(reader, confidence=confidence), "assay"), reader.layout.figures
    claim.write(path / "assay.png", canvas.as_bytes(figure))
    if as_json:
        print(figure.numbers.to_json(orient="records", indent=1))
    else:
        print(f"{assay_in_words(figure.numbers, confidence)}\n\nFigure: {path / 'assay.png'}")
