"""Define the commands `alife run` and `alife scenarios`."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from alife import terminal
from alife.cli.options import Assignments, Scheduler, Seed, Trust, Workers
from alife.cli.preview import describe_maps

if TYPE_CHECKING:
    from alife.experiments.batch import Summary
    from alife.experiments.planning.setups import Setup
    from alife.store.lock import FolderLock

INTERRUPTED = 130
WILL_RECUR = (
    "Running it again will give the same error. Fix the key or the code named above, and then "
    "delete the folder or name a new one with --out."
)


def run(
    scenario: Annotated[
        list[str],
        typer.Argument(
            help="What to run: one or more scenarios, or a run folder to finish. A scenario is a "
            "YAML file, a zip, or a name from `alife scenarios`."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The run folder to write.", show_default="runs/NAME")
    ] = None,
    steps: Annotated[
        str | None,
        typer.Option(metavar="N", help="Run to this step, in place of the scenario's `steps`."),
    ] = None,
    seed: Seed = None,
    assignments: Assignments = None,
    variants: Annotated[
        list[str] | None,
        typer.Option(
            "--variant", metavar="NAME", help="Run only this variant of the sweep. May be repeated."
        ),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and list the runs, without running them.")
    ] = False,
    figures: Annotated[
        bool,
        typer.Option(help="Draw figures of the population and of the last map when the runs end."),
    ] = True,
    trust: Trust = False,
) -> None:
    """Run scenarios, and write their logs to a folder.

    If the command is stopped, give it again to go on from the last checkpoints.
    """
    from alife.experiments.batch import check_batch, run_batch
    from alife.running import plan_batch

    given = {"steps": steps, "seed": seed}
    shortcuts = [f"{key}={value}" for key, value in given.items() if value is not None]
    overrides = overrides_of([*(assignments or ()), *shortcuts])
    setups, folder, steering = plan_batch(
        scenario, overrides, scheduler is None, out, variants or ()
    )
    is_search = bool(steering and steering.is_search)
    if dry_run:
        check_batch(setups, folder, workers, scheduler, is_search)
        _list_runs(setups, folder)
        if steering:
            print(steering.about, file=sys.stderr)
        return
    started, command = time.monotonic(), terminal.join(["alife", *sys.argv[1:]])

    def conclude(summary: "Summary", claim: "FolderLock") -> None:
        _summarise(summary, folder, claim, time.monotonic() - started, figures)

    try:
        summary = run_batch(setups, folder, workers, scheduler, True, command, conclude, steering)
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoints.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    if summary.failures and not is_search:  # a search notes its failures in its answer
        raise typer.Exit(1)


def overrides_of(assignments: Sequence[str]) -> dict[str, Any]:
    """Parse the `KEY=VALUE` texts of `--set` into a dict of overrides, in the order given."""
    from alife.scenario.loading import parse_assignment
    from alife.scenario.written import located_like

    overrides: dict[str, Any] = {}
    for assignment in assignments:
        ((key, value),) = parse_assignment(assignment).items()
        # Each is applied in turn, so two `events+=` add two. A key's outer spaces do not count.
        while key in overrides:
            key = located_like(key, f"{key} ")
        overrides[key] = value
    return overrides


def _list_runs(setups: Sequence["Setup"], folder: Path) -> None:
    """Print the runs that a batch would make, for `--dry-run`."""
    from alife.scenario.design.sample import is_sampled

    runs = [each for setup in setups if setup.is_chosen for each in setup.runs()]
    for each in runs:
        variant = each.setup.variant
        if is_sampled(variant):  # its name does not tell its values
            variant += ": " + ", ".join(f"{k}={value}" for k, value in each.setup.values.items())
        print(f"{each.name}  seed {each.seed}  {each.steps} steps  {variant}")
    for shares in dict.fromkeys(describe_maps(each.scenario) for each in setups if each.is_chosen):
        print(shares, end="", file=sys.stderr)
    print(f"{_count(len(runs), 'run')} would go to {folder}.", file=sys.stderr)


def _count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def _listed(runs: Sequence[str]) -> str:
    return f"{_count(len(runs), 'run')}: {', '.join(runs[:5])}{', ...' * (len(runs) > 5)}"


def _tell_of_failures(summary: "Summary") -> None:
    for recurs, advice in ((False, "The same command tries again."), (True, WILL_RECUR)):
        if runs := [run for run, why in summary.failures.items() if why.recurs == recurs]:
            print(f"{_listed(runs).replace(':', ' failed:', 1)}. {advice}")


def _summarise(
    summary: "Summary", folder: Path, claim: "FolderLock", seconds: float, draw: bool
) -> None:
    from alife.results.reading.reader import Reader
    from alife.store.layout import SCENARIO

    n_failed = len(summary.failures)
    skipped = f", {summary.n_skipped:,} of them earlier" if summary.n_skipped else ""
    print(f"Finished {_count(summary.n_runs - n_failed, 'run')}{skipped}, in {seconds:,.1f} s.")
    if summary.mended:
        print(f"Mended {_listed(summary.mended)}.")
    reader = Reader(folder)
    if not (is_search := reader.manifest.get("is_search")):
        _tell_of_failures(summary)
    alive = reader.runs.loc[reader.runs["status"] == "finished", "organisms"].dropna()
    claim.check()
    if len(alive) and not is_search:
        span = " to ".join(dict.fromkeys(f"{n:,}" for n in (alive.min(), alive.max())))
        n_empty = (alive == 0).sum()
        empty = f" None in {_count(n_empty, 'run')}." if n_empty and len(alive) > 1 else ""
        print(f"Organisms at the end: {span}.{empty}")
    for sentence in summary.sentences:
        print(sentence)
    if (reader.layout.best / SCENARIO).is_file():
        print(f"Scenario: {reader.layout.best / SCENARIO}")
    print(f"Logs:     {folder}  (in Python: alife.load({str(folder)!r}))")
    if n_failed == summary.n_runs:
        return
    if draw:
        from alife.figures import plotting
        from alife.figures.drawing import canvas
        from alife.results.request import ask

        request = ask(reader)
        for index, kind in enumerate(plotting.kinds_after_run(request)):
            path = reader.layout.figures / f"{kind}.png"
            claim.write(path, canvas.as_bytes(plotting.plot(request, kind)))
            print(f"{'' if index else 'Figures:':<10}{path}")
    commands = ["compare", "report"] if summary.n_runs > 1 else ["plot", "report"]
    print(
        "Next:    ", "   ".join(f"alife {each} {terminal.quote(str(folder))}" for each in commands)
    )


def scenarios() -> None:
    """List the scenarios that come with alife."""
    from alife.scenario.loading import SHIPPED, shipped_names
    from alife.scenario.reading.yaml_text import read_document

    for name in shipped_names():
        print(f"{name:<12}{read_document(SHIPPED / f'{name}.yaml').get('description', '')}")
    print(f"\nTheir files are in {SHIPPED}")
