"""Read and write a genome's rules as text, as below. `packing` turns them into numbers.

plain with 0-3 own neighbours, not beside shell -> mouth 2
any cell -> gland 3, at most 1
beside mouth, where 1 would touch -> grow
"""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.organisms.roles.table import GLAND, in_table_order
from alife.terms import MAX_BODY, N_DIRECTIONS

ANY_COUNT = 2 ** (N_DIRECTIONS + 1) - 1
NO_TEST, BESIDE, NOT_BESIDE = range(3)
OF_GROWTH = ("do not grow", "grow")  # the actions that give no role
MAX_LIMIT = MAX_BODY - 1

_EXAMPLES = "`plain with 0-3, not beside shell -> mouth` or `where 1 would touch -> grow`"
_COUNT = r"\d(?: ?(?:-|or|,) ?\d)*"
_CLAUSE = re.compile(
    rf"[ ,]*(?:(?P<test>not beside|beside) (?P<neighbour>[a-z_]+)|with (?P<own>{_COUNT})(?: own\b)?"
    rf"(?: neighbou?rs?)?|where (?P<touch>{_COUNT}) would touch|(?P<any>any cell|anywhere)\b"
    r"|(?P<roles>[a-z_]+(?: or [a-z_]+)*))"
)
_OUTCOME = re.compile(
    r"(?P<action>do not grow|[a-z_]+) ?(?P<kind>[0-9]{0,3})(?:[ ,]+at most (?P<limit>[0-9]{1,3}))?"
)


class Rule(NamedTuple):
    """A Rule is one line of a genome, with its roles given by name, so that it needs no world."""

    roles: tuple[str, ...]  # those that it applies to, or none for any cell
    counts: int  # a bit for each number of own neighbours that it allows
    test: int
    neighbour: str | None
    action: str  # a role, or one of OF_GROWTH
    kind: int = 0  # from 0
    limit: int = 0  # the most cells of that role and kind, or 0 for any number

    @property
    def named_roles(self) -> set[str]:
        """Return every role that a genome's rule names, in its condition or its outcome."""
        return {*self.roles, self.neighbour or self.action, self.action} - {*OF_GROWTH}

    def fits(self, role: str | None, n_own: int, beside: Collection[str]) -> bool:
        """Say whether a rule's condition holds for a cell with `n_own` neighbours in its body.

        `beside` has their roles. The cell's own `role` is None if it has yet to join the body.
        """
        is_subject = (role is None) == (self.action in OF_GROWTH) and role in (self.roles or [role])
        has_company = not self.test or (self.neighbour in beside) == (self.test == BESIDE)
        return is_subject and has_company and bool(self.counts >> n_own & 1)

    def has_room(self, others: Mapping[Any, int]) -> bool:
        """Say whether a rule's limit lets it apply, given a body's other cells by role and kind."""
        return not self.limit or others.get((self.action, self.kind), 0) < self.limit

    def __str__(self) -> str:
        beside = [f"{'not ' * (self.test == NOT_BESIDE)}beside {self.neighbour}"] * bool(self.test)
        counts, has_counts = _counts_text(self.counts), self.counts != ANY_COUNT
        if self.action in OF_GROWTH:
            where = [f"where {counts} would touch"] * has_counts
            return f"{', '.join(beside + where) or 'anywhere'} -> {self.action}"
        subject = " or ".join(self.roles) or "any cell"
        subject += f" with {counts} own neighbours" * has_counts
        outcome = self.action + f" {self.kind + 1}" * (self.kind > 0 or self.action == GLAND)
        outcome += f", at most {self.limit}" * bool(self.limit)
        return f"{', '.join([subject, *beside])} -> {outcome}"


def read_genome(text: str) -> list[Rule]:
    """Parse the text of a genome, and return its rules."""
    return [read_rule(line) for _, line in lines_of(text)]


def lines_of(text: str) -> list[tuple[int, str]]:
    """Return (line number from 0, text) for each rule in a genome's text.

    A `;` separates rules as a new line does, and `#` begins a comment.
    """
    lines = (line.partition("#")[0] for line in text.splitlines())
    return [(n, rule) for n, line in enumerate(lines) for rule in line.split(";") if rule.strip()]


def _counts_text(counts: int) -> str:
    runs = groupby(range(N_DIRECTIONS + 1), key=lambda n: counts >> n & 1)
    spans = [list(run) for is_in, run in runs if is_in]
    return " or ".join(f"{run[0]}{f'-{run[-1]}' * (len(run) > 1)}" for run in spans)


@lru_cache(maxsize=2**14)
def read_rule(line: str) -> Rule:
    """Parse one rule of a genome, or raise an InputError that says what is wrong with it.

    Any word passes for a role here, since only a world or a specimen knows its roles.
    """
    text = " ".join(line.lower().replace("\N{EN DASH}", "-").split())
    try:
        return _read(*re.split(r"-+ ?>|=>|\N{RIGHTWARDS ARROW}", text))
    except ValueError as error:
        raise bad_rule(line, error) from None


def bad_rule(line: str, problem: Exception) -> InputError:
    """Return the error that quotes one rule of a genome, and says what is wrong with it."""
    return InputError(f'the rule "{line.strip()[:100]}": {problem}')


def _read(condition: str, *outcomes: str) -> Rule:
    if len(outcomes) != 1:
        raise ValueError(f"it needs one `->`, as in {_EXAMPLES}.")
    action, kind, limit = _outcome(outcomes[0].strip())
    found = _clauses(condition.strip())
    if action in OF_GROWTH and found.keys() & {"roles", "own"}:
        raise ValueError(
            "a cell that is yet to join has no role and no neighbours of its own. Write it like "
            "`beside mouth, where 1-2 would touch -> grow`."
        )
    if action not in OF_GROWTH and "touch" in found:
        raise ValueError(
            "`would touch` is for growth, and so for `-> grow` or `-> do not grow`. For a role, "
            "write `with 1-2 own neighbours`."
        )
    roles = in_table_order(filter(None, found.get("roles", "").split(" or ")))
    counts = _counts(found.get("own") or found.get("touch") or f"0-{N_DIRECTIONS}")
    test = {None: NO_TEST, "beside": BESIDE, "not beside": NOT_BESIDE}[found.get("test")]
    return Rule(roles, counts, test, found.get("neighbour"), action, kind, limit)


def _clauses(condition: str) -> dict[str, str]:
    """Split the condition of a genome's rule, the text before its arrow, into named parts.

    The names are those of the groups in the regular expression `_CLAUSE`.
    """
    found: dict[str, str] = {}
    whole = condition
    while condition:
        match = _CLAUSE.match(condition)
        parts = {name: text for name, text in match.groupdict().items() if text} if match else {}
        if not match and re.search(r"[a-z_] ?[0-9]$", whole.removesuffix(condition[2:]).strip()):
            raise ValueError("this is no condition: a role has a kind only after the `->`.")
        if not match or parts.get("roles") in ("with", "where", "beside", "not", "any"):
            raise ValueError(
                f'"{condition.strip(" ,")}" is no condition. Write it like {_EXAMPLES}.'
            )
        if "roles" in parts and "roles" in found:
            raise ValueError(f'"{whole}" is no condition. Write it like {_EXAMPLES}.')
        if found.keys() & parts.keys() or {"any", "roles"} <= {*found, *parts}:
            raise ValueError("a rule has at most one test of each kind. Make it two rules.")
        found, condition = found | parts, condition[match.end() :]
    return found


def _outcome(text: str) -> tuple[str, int, int]:
    """Parse the text after the arrow in a genome's rule, such as `mouth 2, at most 3`.

    Return the action, the kind counted from 0, and the limit, which is 0 if there is none.
    """
    if (parts := _OUTCOME.fullmatch(text)) is None:
        raise ValueError(
            f'a rule cannot end in "{text}". Write it like `mouth`, `mouth 2`, `mouth, at most 3`, '
            "`grow` or `do not grow`."
        )
    action, kind, limit = parts.groups()
    if action in OF_GROWTH and (kind or limit):
        raise ValueError("only a role can have a kind or a limit. Leave that out.")
    if kind and not int(kind):
        raise ValueError("kinds are counted from 1.")
    if limit and not 1 <= int(limit) <= MAX_LIMIT:
        raise ValueError(f"a limit goes from 1 to {MAX_LIMIT}.")
    return action, int(kind or 1) - 1, int(limit or 0)


def _counts(text: str) -> int:
    """Parse counts of neighbours in a genome's rule, like `0-2 or 5`, into a bit for each count."""
    counts = 0
    for span in re.split("or|,", text):
        low, *others = map(int, span.split("-"))
        if len(others) > 1 or not low <= (high := [low, *others][-1]) <= N_DIRECTIONS:
            raise ValueError(
                f"a cell has from 0 to {N_DIRECTIONS} neighbours. Put the lower first."
            )
        counts |= (2 << high) - (1 << low)
    return counts
