"""Define the `alife rule` commands, which show, cross and breed rules, and apply them to images."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alife.cli.options import check_output
from alife.errors import InputError

if TYPE_CHECKING:
    from alife.automaton.rules.table import Rule

app = typer.Typer(no_args_is_help=True, help="Show, cross and breed rules, and clean images.")

Source = Annotated[str, typer.Argument(help="A rule such as B3/S23, or a rule file.")]
AnyFile = Annotated[
    bool,
    typer.Option(
        "--any-file",
        help="Accept any file as a rule, by reading the lowest bits of its first 512 bytes.",
    ),
]
Format = Annotated[
    str,
    typer.Option(
        help="How to write the rule: digits (a rule file), map, or short (the shortest notation)."
    ),
]
AsMap = Annotated[
    bool,
    typer.Option("--map", help="Write the rule in Golly's MAP notation, as `--format map` does."),
]
Out = Annotated[
    Path | None, typer.Option(help="Write the rule to this file.", show_default="standard output")
]
Seed = Annotated[int, typer.Option(min=0, help="The seed of the random numbers.")]
Threshold = Annotated[
    int, typer.Option(min=1, max=255, help="Pixels darker than this grey level are live.")
]


def _write(rule: "Rule", format: str, out: Path | None) -> None:
    """Write an automaton's rule to the file `out`, or print the rule if no file is given."""
    from alife.automaton.rules.files import format_rule, write_rule

    if out:
        write_rule(rule, out, format)
    else:
        print(format_rule(rule, format))


@app.command()
def show(
    rule: Source,
    format: Format = "digits",
    as_map: AsMap = False,
    out: Out = None,
    any_file: AnyFile = False,
) -> None:
    """Write a rule in another notation, by default as the 512 digits of a rule file."""
    from alife.automaton.rules.files import load_rule

    check_output(out, rule)
    _write(load_rule(rule, any_file), "map" if as_map else format, out)


@app.command()
def cross(
    a: Source,
    b: Source,
    by: Annotated[
        str,
        typer.Option(
            help="What the child gets where the parents differ: `and` gives 0, `or` and `xor` give "
            "1, and `coin` tosses a coin."
        ),
    ] = "coin",
    seed: Seed = 0,
    format: Format = "digits",
    as_map: AsMap = False,
    out: Out = None,
    any_file: AnyFile = False,
) -> None:
    """Make a child of two rules. Where the parents agree, so does the child."""
    from alife import lab

    check_output(out, a, b)
    child = lab.cross(lab.load_rule(a, any_file), lab.load_rule(b, any_file), by.lower(), seed)
    _write(child, "map" if as_map else format, out)


@app.command()
def breed(
    clean: Annotated[
        Path, typer.Option(help="An image of the page as it should be, with no specks.")
    ],
    out: Annotated[Path, typer.Option(help="The rule file to write.")],
    noisy: Annotated[
        Path | None,
        typer.Option(
            help="An image of the same page with specks.",
            show_default="specks are added to --clean",
        ),
    ] = None,
    noise: Annotated[
        float | None,
        typer.Option(
            help="The share of the pixels to flip, if there is no --noisy.", show_default="0.05"
        ),
    ] = None,
    generations: Annotated[
        int, typer.Option(min=1, help="The number of generations to breed.")
    ] = 500,
    seed: Seed = 0,
    threshold: Threshold = 128,
    picture: Annotated[
        Path | None,
        typer.Option(
            help="The .png file in which to show the page before and after cleaning.",
            show_default="OUT-before-after.png",
        ),
    ] = None,
) -> None:
    """Breed a rule that removes the specks from a scanned page and keeps the letters."""
    from alife import lab
    from alife.figures.breeding import draw_breeding

    check_output(out, clean, noisy)
    picture = picture or out.with_name(f"{out.stem}-before-after.png")
    check_output(picture, clean, noisy)
    # Neither file may exist yet, and the disk may ignore case.
    is_out = str(picture.resolve()).casefold() == str(out.resolve()).casefold()
    if picture.suffix.lower() != ".png" or is_out:
        raise InputError(f"{picture}: give the picture a name of its own that ends with .png.")
    if noisy and noise is not None:
        raise InputError("--noise adds specks, but --noisy has its own. Give one or the other.")
    share = 0.05 if noise is None else noise
    page = lab.read_image(clean, threshold)
    specked = lab.read_image(noisy, threshold) if noisy else None

    def report(generation: int, wrong: float) -> None:
        if generation == 1 or generation % max(generations // 10, 1) == 0:
            print(f"generation {generation} of {generations}: {wrong:.3%} wrong", file=sys.stderr)

    bred = lab.breed(
        page, specked, noise=share, generations=generations, seed=seed, on_progress=report
    )
    lab.write_rule(bred.rule, out)
    shown = lab.add_noise(page, share, seed) if specked is None else specked
    draw_breeding(bred, shown, page, picture)
    print(
        f"Pixels wrong on this page: {bred.before:.2%} before, {bred.after:.2%} after "
        f"(median filter {bred.median:.2%}, best possible {bred.best_possible:.2%}).\n"
        f"Wrote {out} and {picture}."
    )


@app.command()
def apply(
    rule: Source,
    image: Annotated[
        Path, typer.Argument(help="The image to clean. Its dark pixels are the live cells.")
    ],
    out: Annotated[Path, typer.Option(help="The black and white image to write.")],
    steps: Annotated[int, typer.Option(min=0, help="How many times to apply the rule.")] = 1,
    threshold: Threshold = 128,
    any_file: AnyFile = False,
) -> None:
    """Apply a rule to an image, such as a scanned page that is to be cleaned."""
    from alife import lab
    from alife.lab.images import image_format

    check_output(out, rule, image)
    image_format(out)
    table, before = lab.load_rule(rule, any_file), lab.read_image(image, threshold)
    if before.all() or not before.any():
        shade = "darker" if before.any() else "no darker"
        print(f"warning: all of {image} is {shade} than --threshold {threshold}.", file=sys.stderr)
    after = lab.apply_rule(table, before, steps)
    lab.write_image(after, out)
    print(f"Wrote {out}: {(before != after).sum():,} of {before.size:,} pixels changed.")
