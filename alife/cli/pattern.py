"""Define the `alife pattern` commands, which run, classify, convert and collide Life patterns."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alife.cli.options import AsJson, check_output, warnings_as_lines
from alife.errors import InputError
from alife.terminal import progress_bar

if TYPE_CHECKING:
    from alife.lab import Classification, Pattern

app = typer.Typer(no_args_is_help=True, help="Run, classify, convert and collide Life patterns.")

Source = Annotated[
    str, typer.Argument(metavar="FILE", help="A pattern file, or a name from `alife pattern list`.")
]
OtherRule = Annotated[
    str | None, typer.Option("--rule", help="A rule or rule file to use instead of the file's own.")
]
Format = Annotated[
    str | None,
    typer.Option(
        help="The format to write: rle, life105, life106, plaintext or picture.",
        show_default="chosen by the output's name, otherwise rle",
    ),
]
MaxSteps = Annotated[
    int, typer.Option("--steps", min=1, help="Give up, and say `unknown`, after this many steps.")
]

_LARGEST_DRAWN = (40, 80)  # rows and columns


def _load(source: str, rule: str | None) -> "Pattern":
    """Load a Life pattern by its name or its path, and print any warnings about it.

    `rule` is a rule's notation or a rule file. If it is given, it replaces the pattern's own rule.
    """
    from alife import lab
    from alife.automaton.rules.files import is_file_name

    if rule and is_file_name(rule):
        rule = lab.format_rule(lab.load_rule(rule), "short")
    with warnings_as_lines():
        return lab.load_pattern(source, rule)


@contextmanager
def _naming_file(source: str) -> Iterator[None]:
    """Put the name of a pattern's file before any InputError that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


@app.command()
def run(
    source: Source,
    steps: Annotated[int, typer.Option(min=0, help="How many generations to run.")] = 100,
    rule: OtherRule = None,
    out: Annotated[Path | None, typer.Option(help="Write the result to this file.")] = None,
    format: Format = None,
    as_json: AsJson = False,
) -> None:
    """Run a pattern for some generations, and print or save the result.

    It runs on the unbounded plane, unless its rule names a bounded plane or a torus.
    """
    from alife import lab
    from alife.automaton.patterns.common import draw_rows
    from alife.automaton.patterns.files import choose_format

    check_output(out, source, rule)
    format = choose_format(format, out)
    pattern = _load(source, rule)
    with _naming_file(source), progress_bar("Running") as on_progress:
        result = lab.run(pattern, steps, on_progress)
    if out:
        lab.write_pattern(replace(result, name=pattern.name, author=pattern.author), out, format)
    if as_json:
        size = {"population": result.population, "width": result.width, "height": result.height}
        where = {"x": result.box.left, "y": result.box.top, "generation": result.generation}
        print(json.dumps(size | where))
        return
    print(
        f"generation {result.generation}: population {result.population}, "
        f"{result.width} wide, {result.height} high"
    )
    if not out and result.height <= _LARGEST_DRAWN[0] and result.width <= _LARGEST_DRAWN[1]:
        for row in draw_rows(result.cells, ".", "O"):
            print(row)


@app.command()
def classify(
    source: Source, steps: MaxSteps = 10_000, rule: OtherRule = None, as_json: AsJson = False
) -> None:
    """Say whether a pattern is a still life, oscillator, spaceship or gun, or dies or settles."""
    from alife import lab

    pattern = _load(source, rule)
    with _naming_file(source), progress_bar("Classifying"):
        found = lab.classify(pattern, steps)
    print(json.dumps(asdict(found)) if as_json else _in_words(found))


def _in_words(found: "Classification") -> str:
    if found.kind == "unknown":
        return "unknown: it may grow for ever, or need more --steps"
    facts = []
    if found.kind in ("dies", "settles"):
        facts.append(f"within {found.after} steps")
    if found.period:
        facts.append(f"period {found.period}")
    if found.dx or found.dy:
        facts.append(f"dx {found.dx}, dy {found.dy}")
    if found.ships:
        ships = f"{found.ships} ship{'s' * (found.ships > 1)}"
        facts.append(f"fires {ships} a period" if found.kind == "gun" else f"sends off {ships}")
    return f"{found.kind}: {', '.join(facts)}"


@app.command()
def convert(
    source: Source,
    target: Annotated[
        Path | None,
        typer.Argument(metavar="OUT", help="The file to write.", show_default="standard output"),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The file to write, in place of the argument OUT.")
    ] = None,
    format: Format = None,
    rule: OtherRule = None,
) -> None:
    """Write a pattern in another format: `.rle`, `.lif`, `_106.lif`, `.cells` or `.txt`."""
    from alife import lab
    from alife.automaton.patterns.files import choose_format

    if target and out:
        raise InputError(f"two outputs were given, {target} and {out}. Give one.")
    out = out or target
    check_output(out, source, rule)
    format = choose_format(format, out)
    pattern = _load(source, rule)
    if out:
        lab.write_pattern(pattern, out, format)
    else:  # a file's comments may hold letters that the console's encoding lacks
        typer.echo(lab.format_pattern(pattern, format).encode(errors="replace"), nl=False)


@app.command()
def collide(
    source: Source,
    heading: Annotated[
        list[str] | None,
        typer.Option(
            help="Where the glider flies: SE, SW, NW or NE. May be repeated.",
            show_default="all four",
        ),
    ] = None,
    steps: MaxSteps = 10_000,
    rule: OtherRule = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write the table of all the collisions to this .csv or .parquet file."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fire a glider at a still life or oscillator, along every path and with every timing."""
    from alife import lab
    from alife.lab.colliding import HEADINGS
    from alife.store.files import write_atomically

    check_output(out, source, rule)
    if out and out.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"{out}: end the name with .csv or .parquet.")
    target = _load(source, rule)
    with _naming_file(source), progress_bar("Colliding") as on_progress:
        table = lab.collide(target, heading or HEADINGS, steps, on_progress)
    if out:
        as_csv = out.suffix.lower() == ".csv"
        write_atomically(out, table.to_csv(index=False).encode() if as_csv else table.to_parquet())
    if as_json:
        print(table.to_json(orient="records"))
        return
    print(table.outcome.value_counts().reset_index(name="collisions").to_string(index=False))
    survived = table[table.restored & (table.outcome != "missed")]
    if len(survived):
        print("\nHits that the target survives:")
        print(survived.drop(columns="restored").to_string(index=False))


@app.command("list")
def list_catalogue() -> None:
    """List the patterns that come with alife. Their names work wherever a pattern file does."""
    from alife import lab

    entries = lab.catalogue()
    width = max(map(len, entries))
    for name, pattern in entries.items():
        print(f"{name:{width}}  {' '.join(pattern.comments)} ({pattern.author})")
