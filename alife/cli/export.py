"""Define the command `alife export`, which writes a table, a phylogeny, a film or a specimen."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from alife.cli.options import Folder, Trust, check_suffix, warnings_as_lines
from alife.errors import InputError, suggest
from alife.store.files import write_atomically


def export(
    folder: Folder,
    what: Annotated[
        str,
        typer.Argument(
            help="What to write: the name of a table, `film`, `specimen`, or the family tree. For "
            "the tree, `phylogeny` gives the CSV of the ALife Data Standards, and `newick` gives "
            "the Newick format."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The file to write.", show_default="standard output")
    ] = None,
    run: Annotated[str | None, typer.Option(help="The name of the one run to export.")] = None,
    first_parents: Annotated[
        bool,
        typer.Option(
            "--first-parents",
            help="In a phylogeny, give each organism only its first parent, so that it is a tree.",
        ),
    ] = False,
    pruned: Annotated[
        bool,
        typer.Option(
            "--pruned", help="In a phylogeny, keep only the survivors and their ancestors."
        ),
    ] = False,
    steps: Annotated[
        str | None,
        typer.Option(
            metavar="FIRST:LAST[:EVERY]",
            help="The steps to film: from FIRST up to and including LAST, with a frame every "
            "EVERY steps.",
            show_default="the whole run, in at most 101 frames",
        ),
    ] = None,
    globe: Annotated[bool, typer.Option("--globe", help="Film the globe, not the map.")] = False,
    colour: Annotated[
        str | None,
        typer.Option(
            help="What to colour a film by: level, learner, lineage, energy, form, mind, "
            "body_rule, role, species, conversions, a substance, gene_NAME, or a mechanism's "
            "field, memory or action.",
            show_default="role in a world with tissues, otherwise level",
        ),
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(
            help="The length of a film's longer side, from 200 to 4,000 pixels.",
            show_default="903, or 560 for a globe",
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            metavar="STEP", help="The step at which to take a specimen.", show_default="the last"
        ),
    ] = None,
    species: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The species to take a specimen of.",
            show_default="the most abundant one that evolved from another",
        ),
    ] = None,
    id_: Annotated[
        int | None, typer.Option("--id", help="Take the organism with this id as the specimen.")
    ] = None,
    trust: Trust = False,
) -> None:
    """Export a table as CSV, a family tree, a film, or one organism as a specimen."""
    from alife.logs.tables import TABLES
    from alife.results import export as exports
    from alife.results.reading.reader import Reader

    what, choices = what.lower(), (*TABLES, "phylogeny", "newick", "film", "specimen")
    if what not in choices:
        raise InputError(f'there is no table "{what}". {suggest(what, choices)}')
    if (first_parents or pruned) and what not in ("phylogeny", "newick"):
        flag = "--pruned" if pruned else "--first-parents"
        raise InputError(f"{flag} goes only with `phylogeny` or `newick`.")
    if what != "specimen" and (at, species, id_) != (None, None, None):
        raise InputError("--at, --species and --id go only with `specimen`.")
    if what == "film":
        if out is None:
            raise InputError("a film needs a file. Add --out film.gif or --out film.webp")
        check_suffix(out, ".gif", ".webp")
        _film(folder, run, out, steps=steps, globe=globe, colour=colour or None, width=width)
        return
    if globe or (steps, colour, width) != (None, None, None):
        raise InputError("--steps, --globe, --colour and --width go only with `film`.")
    if what == "specimen":
        _specimen(folder, run, out, at, id_, species)
        return
    reader = Reader(folder, run)
    if what == "phylogeny":
        pieces = exports.phylogeny(reader, first_parents, pruned)
    elif what == "newick":
        pieces = exports.as_newick(reader, pruned)
    else:
        pieces = exports.as_csv(reader, what)
    if out is None:
        sys.stdout.buffer.writelines(map(str.encode, pieces))
    else:
        suffixes = (".nwk", ".newick", ".tre") if what == "newick" else (".csv",)
        check_suffix(out, *suffixes, ".txt")
        write_atomically(out, map(str.encode, pieces))
        print(out)


def _specimen(
    folder: Path,
    run: str | None,
    out: Path | None,
    at: int | None,
    id_: int | None,
    species: str | None,
) -> None:
    """Replay a run, and write one of its organisms as a specimen."""
    from alife.store.layout import FolderLayout
    from alife.world.replay import Replay
    from alife.world.specimens.taking import chosen_slot, specimen_of

    if id_ is not None and species is not None:
        raise InputError("choose with --id or with --species, and not both.")
    if out is not None:
        check_suffix(out, ".yaml", ".yml")
        _check_replaceable(out)
    world = Replay(FolderLayout(folder), run).world_at(at)
    specimen = specimen_of(world, chosen_slot(world, id_, species))
    if out is None:
        sys.stdout.buffer.write(str(specimen).encode())
    else:
        specimen.changed(name=out.stem[:100]).save(out)
        print(out)


def _check_replaceable(out: Path) -> None:
    """Refuse to overwrite a YAML file that is not a specimen, since it may be a scenario."""
    from alife.world.specimens.specimen import Specimen

    try:
        if out.exists():
            Specimen.load(out)
    except InputError:
        raise InputError(f"{out} exists, and is no specimen. Choose another --out.") from None


def _film(folder: Path, run: str | None, out: Path, **script: Any) -> None:
    from alife.figures.film import FilmPlan, make_film

    with warnings_as_lines():
        make_film(folder, run, out, FilmPlan(**script))
    print(out)
