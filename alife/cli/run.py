"""`alife run` and `alife scenarios`."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from alife.cli.atlas import shares_of
from alife.cli.trust import Trust
from alife.files import shell

if TYPE_CHECKING:
    from alife.runs.batch import Summary
    from alife.runs.planning.setups import Setup
    from alife.store.claim import Claim

INTERRUPTED = 130
WILL_RECUR = (
    "A run repeats itself, and so will its error: change the key or the code that it names. "
    "A changed scenario needs another --out, as does changed code once a run has a checkpoint."
)


def run(
    scenario: Annotated[
        list[str],
        typer.Argument(help="Shipped scenarios' names, YAML files, zips, or a run folder."),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The run folder.", show_default="runs/NAME")
    ] = None,
    steps: Annotated[str | None, typer.Option(metavar="N", help="Overrides `steps`.")] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Overrides `seed`.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Overrides any key. May be repeated."),
    ] = None,
    variants: Annotated[
        list[str] | None,
        typer.Option("--variant", metavar="NAME", help="Run only this variant. May be repeated."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Worker processes.", show_default="one for each core")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check and list the runs.")
    ] = False,
    figures: Annotated[bool, typer.Option(help="Draw the population and the last field.")] = True,
    trust: Trust = False,
) -> None:
    """Run scenarios into a folder of logs. The same command again goes on where it stopped."""
    from alife.runs.batch import check_batch, run_batch
    from alife.runs.planning.sources import plan_sources

    given = {"steps": steps, "seed": seed}
    shortcuts = [f"{key}={value}" for key, value in given.items() if value is not None]
    overrides = overrides_of([*(assignments or ()), *shortcuts])
    setups, folder = plan_sources(scenario, overrides, scheduler is None, out, variants or ())
    if dry_run:
        check_batch(setups, folder, workers, scheduler)
        _list_runs(setups, folder)
        return
    started, command = time.monotonic(), shell.join(["alife", *sys.argv[1:]])

    def conclude(summary: "Summary", claim: "Claim") -> None:
        _summarise(summary, folder, claim, time.monotonic() - started, figures)

    try:
        summary = run_batch(setups, folder, workers, scheduler, True, command, conclude)
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoints.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    if summary.failures:
        raise typer.Exit(1)


def overrides_of(assignments: Sequence[str]) -> dict[str, Any]:
    from alife.scenario.loading import parse_assignment
    from alife.scenario.written import like

    overrides: dict[str, Any] = {}
    for assignment in assignments:
        ((key, value),) = parse_assignment(assignment).items()
        # Each is applied in turn, so two `events+=` add two. A key's outer spaces do not count.
        while key in overrides:
            key = like(key, f"{key} ")
        overrides[key] = value
    return overrides


def _list_runs(setups: Sequence["Setup"], folder: Path) -> None:
    from alife.scenario.design.sample import is_sampled

    runs = [each for setup in setups if setup.is_chosen for each in setup.runs()]
    for each in runs:
        variant = each.setup.variant
        if is_sampled(variant):  # its name does not tell its values
            variant += ": " + ", ".join(f"{k}={value}" for k, value in each.setup.values.items())
        print(f"{each.name}  seed {each.seed}  {each.steps} steps  {variant}")
    for shares in dict.fromkeys(shares_of(each.scenario) for each in setups if each.is_chosen):
        print(shares, end="", file=sys.stderr)
    print(f"{_count(len(runs), 'run')} would go to {folder}.", file=sys.stderr)


def _count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def _listed(runs: Sequence[str]) -> str:
    return f"{_count(len(runs), 'run')}: {', '.join(runs[:5])}{', ...' * (len(runs) > 5)}"


def _tell_of_failures(summary: "Summary") -> None:
    if summary.unmended:
        print(f"Could not mend {_listed(summary.unmended)}. Nothing of theirs has been changed.")
    failed = {run: why for run, why in summary.failures.items() if run not in summary.unmended}
    for recurs, advice in ((False, "The same command tries again."), (True, WILL_RECUR)):
        if runs := [run for run, why in failed.items() if why.recurs == recurs]:
            print(f"{_listed(runs).replace(':', ' failed:', 1)}. {advice}")


def _summarise(
    summary: "Summary", folder: Path, claim: "Claim", seconds: float, draw: bool
) -> None:
    from alife.results.reading.reader import Reader

    n_failed = len(summary.failures)
    skipped = f", {summary.n_skipped:,} of them earlier" if summary.n_skipped else ""
    print(f"Finished {_count(summary.n_runs - n_failed, 'run')}{skipped}, in {seconds:,.1f} s.")
    if summary.mended:
        print(f"Mended {_listed(summary.mended)}.")
    _tell_of_failures(summary)
    if summary.unmended:  # so the folder cannot be read as a whole
        return
    reader = Reader(folder)
    alive = reader.runs.loc[reader.runs["status"] == "finished", "organisms"].dropna()
    claim.check()
    if len(alive):
        span = " to ".join(dict.fromkeys(f"{n:,}" for n in (alive.min(), alive.max())))
        n_empty = (alive == 0).sum()
        empty = f" None in {_count(n_empty, 'run')}." if n_empty and len(alive) > 1 else ""
        print(f"Organisms at the end: {span}.{empty}")
    print(f"Logs:     {folder}  (in Python: alife.load({str(folder)!r}))")
    if n_failed == summary.n_runs:
        return
    if draw:
        from alife.results.plots import plotting
        from alife.results.plots.drawing import figures
        from alife.results.request import ask

        request = ask(reader)
        for index, kind in enumerate(plotting.first_kinds(request)):
            path = reader.layout.figures / f"{kind}.png"
            claim.write(path, figures.as_bytes(plotting.plot(request, kind)))
            print(f"{'' if index else 'Figures:':<10}{path}")
    commands = ["compare", "report"] if summary.n_runs > 1 else ["plot", "report"]
    print("Next:    ", "   ".join(f"alife {each} {shell.quote(str(folder))}" for each in commands))


def scenarios() -> None:
    """List the shipped scenarios."""
    from alife.scenario.loading import SHIPPED, shipped_names
    from alife.scenario.reading.yaml_text import read_document

    for name in shipped_names():
        print(f"{name:<12}{read_document(SHIPPED / f'{name}.yaml').get('description', '')}")
    print(f"\nTheir files are in {SHIPPED}")
