"""Read the target of a search that matches: a table of measures, their filters and their values."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import dropwhile, zip_longest
from operator import not_
from pathlib import Path
from typing import Any, NamedTuple

from alife.errors import InputError, suggest
from alife.scenario.keys.described import Key
from alife.scenario.written import full_path, place_of
from alife.store.files import decode, read_limited
from alife.values import as_number, as_text, as_whole, plain_key

MAX_BYTES = 1_000_000
MAX_TARGETS = 500
FILTER_KEYS = {
    "band": Key("a band's name", "Take the measure only in this band."),
    "region": Key("a region's name", "Take the measure only in this region."),
    "level": Key("a level", "Take the measure only of the organisms at this level."),
    "learner": Key(
        "a learner's label",
        "Take the measure only of the organisms with this learner.",
    ),
    "steps": Key(
        "`FROM:TO`, or one step",
        "Take the measure only over the logged steps from `FROM` up to but not including `TO`.",
    ),
}
FILTERS = tuple(FILTER_KEYS)
COLUMNS = ("measure", "value", *FILTERS, "latitude")
NOTES = ("note", "notes", "remarks", "comment", "comments", "source")  # columns for people only
BY_LATITUDE = ("organisms", "body_cells", "wild_cells", "density")  # the measures that take one

_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")  # such as 1,234, which two readings fit
_GROUPED_WITH_A_FRACTION = re.compile(r"-?\d{1,3}([ .,])\d{3}(\1\d{3})*(?!\1)[.,]\d+")


class Target(NamedTuple):
    """A target is the value that one measure should have, under some filters."""

    measure: str
    value: float
    filters: dict[str, Any]
    latitude: float | None = None

    @property
    def words(self) -> str:
        given = self.filters | ({} if self.latitude is None else {"latitude": f"{self.latitude:g}"})
        return ", ".join([self.measure, *(f"{name} {each}" for name, each in given.items())])


def as_target(row: Any) -> Target:
    """Check one row of a target, given as a dict by column. A fault raises a ValueError."""
    if not isinstance(row, Mapping):
        raise ValueError("give a CSV file, or a list like [{measure: organisms, value: 200}].")
    cells = {plain_key(name): cell for name, cell in row.items() if cell not in (None, "")}
    for name in cells.keys() - {*COLUMNS, *NOTES}:
        raise ValueError(f'there is no column "{name}". {suggest(name, COLUMNS)}')
    for name in {"measure", "value"} - cells.keys():
        raise ValueError(f"this row has no `{name}`. Fill it in, or delete the row.")
    measure = as_text(cells["measure"])
    filters: dict[str, Any] = {name: as_text(cells[name]) for name in FILTERS if name in cells}
    filters |= {"level": as_whole(cells["level"])} if "level" in cells else {}
    latitude = as_number(cells["latitude"]) if "latitude" in cells else None
    if latitude is not None and abs(latitude) > 90:
        raise ValueError(f"a latitude goes from -90 to 90, and this is {latitude:g}.")
    if latitude is not None and (measure.lower() not in BY_LATITUDE or filters.keys() - {"steps"}):
        raise ValueError(
            f"by latitude the logs have only {', '.join(BY_LATITUDE)}, with no filter but `steps`."
        )
    return Target(measure, as_number(cells["value"]), filters, latitude)


def read_rows(given: str | Path) -> list[dict[str, Any]]:
    """Read a target's CSV file as a spreadsheet saves it, and return its checked rows as dicts."""
    if not (path := full_path(given)).is_file():
        raise InputError(f'{place_of(given)}search.match: there is no file "{path}".')
    if (content := read_limited(path, MAX_BYTES)).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook. In the spreadsheet, save it as CSV.")
    lines, delimiter = _table(decode(content), path)
    numbers = [cells[name] for _, cells in lines for name in ("value", "latitude") if name in cells]
    rows = []
    for number, cells in lines:
        try:
            for name in cells.keys() & {"value", "latitude"}:
                cells[name] = _with_a_point(cells[name], delimiter, numbers)
            if "" in cells:
                raise ValueError(
                    "this row has a cell under no column's name. If it is half of a number with a "
                    "decimal comma, write a point."
                )
            measure, value, filters, latitude = as_target(cells)
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from None
        rows.append({"measure": measure, "value": value, **filters, "latitude": latitude})
    return rows


def _table(text: str, path: Path) -> tuple[list[tuple[int, dict[str, str]]], str]:
    """Return the rows of a target's CSV file, each with its line number, and the delimiter.

    Lines above the columns' names are a title, and unnamed columns to their left are an index.
    """
    for delimiter in ",;\t":
        stream = io.StringIO(text, newline="")
        reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}:{reader.line_num}: this is not CSV: {error}.") from None
        if lines := [*dropwhile(lambda line: not _is_header(line[1]), lines)]:
            break
    else:
        raise InputError(f"{path}: a line at its top must name the columns `measure` and `value`.")
    header = [*dropwhile(not_, map(plain_key, lines[0][1]))]
    n_unnamed = len(lines[0][1]) - len(header)
    for name in (name for name in header if name and header.count(name) > 1):
        raise InputError(f'{path}:{lines[0][0]}: two columns are named "{name}". Remove one.')
    rows = [
        (
            n,
            {
                name: cell
                for name, cell in zip_longest(header, row[n_unnamed:], fillvalue="")
                if cell
            },
        )
        for n, row in lines[1:]
    ]
    return [(n, cells) for n, cells in rows if cells], delimiter


def _is_header(cells: list[str]) -> bool:
    return {"measure", "value"} <= {*map(plain_key, cells)}


def _with_a_point(number: str, delimiter: str, all_numbers: list[str]) -> str:
    """Turn a decimal comma into a point, and refuse a number that could be read in two ways."""
    if _GROUPED_WITH_A_FRACTION.fullmatch(number):
        whole, fraction = re.split(r"[.,](?=\d+$)", number)
        return f"{re.sub('[ .,]', '', whole)}.{fraction}"
    if delimiter == ",":
        return number  # where any comma is refused with its fix
    has_commas = any("," in each and not _GROUPED.fullmatch(each) for each in all_numbers)
    has_points = any("." in each and not _GROUPED.fullmatch(each) for each in all_numbers)
    is_sure = has_commas and not has_points if "," in number else has_points and not has_commas
    is_sure |= "." in number and delimiter == "\t" and not has_commas
    if _GROUPED.fullmatch(number) and not is_sure:
        raise ValueError(
            f'"{number}" may have a decimal mark or a mark between thousands. Write thousands with '
            "no mark, and a fraction with a fourth decimal."
        )
    return number.replace(",", ".")
