"""Export tables as CSV, and a run's family tree as Newick or by the ALife Data Standards."""

from collections.abc import Iterator
from itertools import islice

import pandas as pd

from alife.errors import InputError
from alife.logs.tables import TABLES
from alife.results.evolution.genealogy import PEDIGREE, Genealogy, newick, phylogeny_of
from alife.results.reading.reader import Reader
from alife.terms import NOBODY

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")
ROWS_AT_A_TIME = 100_000
# The tables that are may not have been logged, each with its key under `log` and a value for that.
_ON_REQUEST = {
    "organisms": ("organisms", "true"),
    "tracks": ("follow", "20"),
    "crossings": ("crossings", "true"),
}


def as_csv(reader: Reader, table: str) -> Iterator[str]:
    """Yield a table as CSV, in pieces, so that only one run is in memory at a time."""
    if table == "runs":
        yield from frame_as_csv(reader.runs)
        return
    _check_logged(reader, table)
    genes = reader.gene_columns(reader.entries) if table == "lives" else ()
    columns = list(dict.fromkeys([*reader.read(table, None, []), *genes]))
    runs = [*filter(reader.has_begun, reader.entry_of)]  # so a damaged folder gives no header
    yield from frame_as_csv(pd.DataFrame(columns=columns))
    for run in runs:
        yield from frame_as_csv(reader.read(table, None, [run]).reindex(columns=columns), False)


def phylogeny(reader: Reader, first_parents: bool, pruned: bool = False) -> Iterator[str]:
    """Yield one run's organisms as pieces of CSV, with the columns of the ALife Data Standards.

    With `first_parents`, an organism made by merging lists only its first parent. If `pruned`, only
    the survivors and their ancestors are given.
    """
    family = Genealogy.of(reader, _only_run(reader), None)
    lives, ids = family.lives, family.lives["id"].to_numpy()
    first, second = (
        pd.Series(ids[rows], dtype="string").mask(rows == NOBODY)
        for rows in (family.parent, family.other_parent)
    )
    parents = first if first_parents else first + ("," + second).fillna("")
    standard = {
        "id": lives["id"],
        "ancestor_list": "[" + parents.fillna("none") + "]",
        "origin_time": lives["born"],
        "destruction_time": lives["died"].astype("string").fillna("inf"),
    }
    traits = ["origin", "cause", "level", "learner", *lives.filter(regex="^gene_")]
    traits += ["mind_level", "body_rule"]
    entry = reader.entry_of[_only_run(reader)]
    traits += ["species"] * entry.has_species + ["genome"] * entry.has_tissues
    table = pd.concat([pd.DataFrame(standard), lives[traits]], axis=1)
    if pruned:
        table = table.take(family.ancestry(family.alive_at(family.last_step), not first_parents))
    yield from frame_as_csv(table)


def as_newick(reader: Reader, pruned: bool) -> Iterator[str]:
    """Yield one run's tree as Newick text. If `pruned`, only the survivors are its tips."""
    run = _only_run(reader)
    family = Genealogy.of(reader, run, PEDIGREE)
    tree = phylogeny_of(family, pruned)
    if not tree.roots:
        raise InputError(
            f"{run} has no {'survivors' if pruned else 'organisms'}, so it has no tree."
        )
    pieces = newick(tree, family.lives["id"].to_numpy()[tree.tips].tolist())
    while text := "".join(islice(pieces, ROWS_AT_A_TIME)):
        yield text


def _only_run(reader: Reader) -> str:
    """Return the name of the one run whose family tree is to be exported.

    Several runs are refused, since organisms' ids begin at 1 in every run.
    """
    runs = list(reader.entry_of)
    if len(runs) > 1:
        raise InputError(
            f"a phylogeny is of one run, and {reader.folder} has {len(runs):,}. "
            f"Choose one, like --run {runs[0]}"
        )
    _check_logged(reader, "lives")
    return runs[0]


def _check_logged(reader: Reader, table: str) -> None:
    """Refuse a table that none of the runs logged, and say how to get it."""
    entries = [entry for entry in reader.entries if entry.learners]
    if not entries and TABLES[table].needs_organisms:
        raise InputError(f"the runs in {reader.folder} have no organisms, so they lack this table.")
    if table == "lives" and not any(entry.has_lives for entry in entries):
        reader.check_lives(reader.entry_of)
    if table in _ON_REQUEST:
        key, value = _ON_REQUEST[table]
        if not any(entry.resolved["log"][key] for entry in entries):
            raise InputError(f"that table was not logged. Run with --set log.{key}={value}.")


def frame_as_csv(frame: pd.DataFrame, header: bool = True) -> Iterator[str]:
    """Yield a DataFrame as CSV, in pieces, with text made safe for a spreadsheet."""
    frame = frame.rename(columns=_as_text)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map(_as_text, na_action="ignore")
    for first in range(0, max(len(frame), header), ROWS_AT_A_TIME):
        rows = frame.iloc[first : first + ROWS_AT_A_TIME]
        yield rows.to_csv(index=False, header=header and first == 0, lineterminator="\n")


def _as_text(value: object) -> object:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    text = value.replace("\r", "\n")  # which some Pythons leave unquoted, to start a row
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
