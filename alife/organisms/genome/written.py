"""Check a genome that a user wrote, and keep the line of each of its rules for error messages."""

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from alife.errors import InputError
from alife.organisms.genome.notation import lines_of, read_rule
from alife.organisms.genome.packing import rule_number
from alife.organisms.roles.table import RoleTable
from alife.values import ScenarioError, describe

MAX_WRITTEN = 10_000  # rules


class WrittenGenome(str):
    """A WrittenGenome is a genome's standard text, which remembers how and where it was written.

    Its roles can be checked only later, once its world's or its specimen's roles are known.
    """

    as_written: list[tuple[str, str]]  # each rule, with its `file:line: `


def _genome(given: Any) -> str:
    """Check a genome given as one text or as a list of rules, and return its standard text."""
    if isinstance(given, WrittenGenome):
        return given
    given = "" if given is None else given
    texts = dict(enumerate(given)) if isinstance(given, list | tuple) else {None: given}
    rules, as_written = [], []
    for index, text in texts.items():
        path = () if index is None else (index,)
        if not isinstance(text, str):
            raise ScenarioError(
                path, f"expected a rule like `any cell -> leaf`, but found {describe(text)}."
            )
        for number, line in lines_of(text):
            as_written.append((line, place := _place_of_line(text, number)))
            try:
                rules.append(str(read_rule(line)))
            except InputError as error:
                is_cut = index is not None and ">" not in line
                hint = " Within [brackets] a comma ends a rule, so put it in quotes." * is_cut
                raise ScenarioError(path, f"{error}{hint}", place) from None
            if len(rules) > MAX_WRITTEN:
                raise ValueError(f"a genome can be written with up to {MAX_WRITTEN:,} rules.")
    genome = WrittenGenome("\n".join(rules))
    genome.as_written = as_written
    return genome


def _place_of_line(text: str, number: int) -> str:
    """Return the `file:line: ` prefix for an error in line `number` of some text from a YAML file.

    A block begins on the line after its `|`. Other text counts as lying on its first line.
    """
    file, _, line = (place := getattr(text, "place", "")).rpartition(":")
    if line.isdigit() and getattr(text, "is_block", False):
        return f"{file}:{int(line) + 1 + number}: "
    return f"{place}: " if place else ""


def check_roles(genome: str, table: RoleTable) -> None:
    """Raise a ScenarioError if a genome names a role or a kind that a table of roles lacks."""
    unplaced = ((line, "") for line in genome.splitlines())
    for line, place in genome.as_written if isinstance(genome, WrittenGenome) else unplaced:
        try:
            rule_number(line, table)
        except InputError as error:
            raise ScenarioError(("genome",), str(error), place) from None


GenomeText = Annotated[str, PlainValidator(_genome), PlainSerializer(str)]
