"""Convert a genome's rules between text, as below, and the numbers that kernels read.

plain with 0-3 own neighbours, not beside shell -> mouth 2
beside mouth, where 1 would touch -> grow
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from alife.errors import InputError, suggest
from alife.terms import MOUTH, N_DIRECTIONS, N_KINDS, ROLES, SHELL

# A rule has a bit for each thing that it allows: each role, or being about to JOIN; each count of
# own neighbours; being with each role; and being without it. So it fits a cell if it has all of
# that cell's bits. Then come what to do, and the kind of mouth or shell.
JOIN, COUNTS, WITH, WITHOUT, ACTION, KIND = 5, 6, 13, 18, 23, 26
ANY_ROLE, ANY_COUNT = 2 ** len(ROLES) - 1, 2 ** (N_DIRECTIONS + 1) - 1
NO_TEST, BESIDE, NOT_BESIDE = range(3)
REFUSE, GROW = len(ROLES), len(ROLES) + 1  # the actions after those that give a role
ACTIONS = (*ROLES, "do not grow", "grow")

_EXAMPLES = "`plain with 0-3, not beside shell -> mouth` or `where 1 would touch -> grow`"
_COUNT = r"\d(?: ?(?:-|or|,) ?\d)*"
_CLAUSE = re.compile(
    rf"[ ,]*(?:(?P<test>not beside|beside) (?P<neighbour>\w+)|with (?P<own>{_COUNT})(?: own)?"
    rf"(?: neighbou?rs?)?|where (?P<touch>{_COUNT}) would touch|(?P<any>any cell|anywhere)"
    r"|(?P<roles>[a-z]+(?: or [a-z]+)*))"
)


def rule_of(roles: int, counts: int, neighbour: int, test: int, action: int, kind: int) -> int:
    """Pack the conditions and the action of one rule of a genome into a single number.

    Parts that can have no effect are dropped, so two rules that print alike get the same number.
    """
    roles = 1 << JOIN if action >= REFUSE else roles
    barred = (test == NOT_BESIDE) << WITH + neighbour | (test == BESIDE) << WITHOUT + neighbour
    company = (ANY_ROLE << WITH | ANY_ROLE << WITHOUT) ^ barred
    kind *= (action == MOUTH) | (action == SHELL)
    return roles | counts << COUNTS | company | action << ACTION | kind << KIND


def parts_of(rule: int) -> tuple[int, int, int, int, int, int]:
    """Unpack the number that encodes a genome's rule into the rule's conditions and action.

    The result is (roles, counts, neighbour, test, action, kind), as `rule_of` takes them. Both
    functions are also compiled for kernels.
    """
    neighbour, test = 0, NO_TEST
    for role in range(JOIN):
        if not rule >> WITH + role & 1:
            neighbour, test = role, NOT_BESIDE
        if not rule >> WITHOUT + role & 1:
            neighbour, test = role, BESIDE
    roles = ANY_ROLE if rule >> JOIN & 1 else rule & ANY_ROLE
    return roles, rule >> COUNTS & ANY_COUNT, neighbour, test, rule >> ACTION & 7, rule >> KIND


def genome_text(rules: Iterable[int]) -> str:
    """Return a genome as text, with one rule to a line."""
    return "\n".join(map(rule_text, rules))


def genome_rules(text: str) -> list[int]:
    """Read a genome's text, and return its rules as numbers."""
    return [read_rule(line) for _, line in lines_of(text)]


def lines_of(text: str) -> list[tuple[int, str]]:
    """Return (line number from 0, text) for each rule in a genome's text.

    A `;` separates rules as a new line does, and `#` begins a comment.
    """
    lines = (line.partition("#")[0] for line in text.splitlines())
    return [(n, rule) for n, line in enumerate(lines) for rule in line.split(";") if rule.strip()]


@lru_cache(maxsize=2**14)
def rule_text(rule: int) -> str:
    roles, counts, neighbour, test, action, kind = parts_of(rule)
    beside = [f"{'not ' * (test == NOT_BESIDE)}beside {ROLES[neighbour]}"] * (test != NO_TEST)
    if action >= REFUSE:
        where = [f"where {_counts_text(counts)} would touch"] * (counts != ANY_COUNT)
        return f"{', '.join(beside + where) or 'anywhere'} -> {ACTIONS[action]}"
    named = " or ".join(role for n, role in enumerate(ROLES) if roles >> n & 1)
    subject = "any cell" if roles == ANY_ROLE else named
    subject += f" with {_counts_text(counts)} own neighbours" * (counts != ANY_COUNT)
    return f"{', '.join([subject, *beside])} -> {ROLES[action]}{f' {kind + 1}' * (kind > 0)}"


def _counts_text(counts: int) -> str:
    runs = groupby(range(N_DIRECTIONS + 1), key=lambda n: counts >> n & 1)
    spans = [list(run) for is_in, run in runs if is_in]
    return " or ".join(f"{run[0]}{f'-{run[-1]}' * (len(run) > 1)}" for run in spans)


@lru_cache(maxsize=2**14)
def read_rule(line: str) -> int:
    """Parse one rule of a genome into a number, or raise an InputError that says what is wrong."""
    text = " ".join(line.lower().replace("\N{EN DASH}", "-").split())
    try:
        return _read(*re.split(r"-+ ?>|=>|\N{RIGHTWARDS ARROW}", text))
    except ValueError as error:
        raise InputError(f'the rule "{line.strip()[:100]}": {error}') from None


def _read(condition: str, *outcomes: str) -> int:
    if len(outcomes) != 1:
        raise ValueError(f"it needs one `->`, as in {_EXAMPLES}.")
    action, kind = _action(outcomes[0].strip())
    found = _clauses(condition.strip())
    if action >= REFUSE and found.keys() & {"roles", "own"}:
        raise ValueError(
            "a cell that is yet to join has no role and no neighbours of its own. Write it like "
            "`beside mouth, where 1-2 would touch -> grow`."
        )
    if action < REFUSE and "touch" in found:
        raise ValueError("`would touch` is for growth. Write `with 1-2 own neighbours`.")
    roles = sum({1 << _role(name) for name in found.get("roles", "").split(" or ") if name})
    counts = _counts(found.get("own") or found.get("touch") or f"0-{N_DIRECTIONS}")
    test = {None: NO_TEST, "beside": BESIDE, "not beside": NOT_BESIDE}[found.get("test")]
    neighbour = _role(found["neighbour"]) if test else 0
    return rule_of(roles or ANY_ROLE, counts, neighbour, test, action, kind)


def _clauses(condition: str) -> dict[str, str]:
    """Split the condition of a genome's rule, the text before its arrow, into named parts.

    The names are those of the groups in the regular expression `_CLAUSE`.
    """
    found: dict[str, str] = {}
    while condition:
        match = _CLAUSE.match(condition)
        parts = {name: text for name, text in match.groupdict().items() if text} if match else {}
        if not match or parts.get("roles") in ("with", "where", "beside", "not", "any"):
            raise ValueError(
                f'"{condition.strip(" ,")}" is no condition. Write it like {_EXAMPLES}.'
            )
        if "roles" in parts:
            _role(parts["roles"].partition(" ")[0])
        if found.keys() & parts.keys() or {"any", "roles"} <= {*found, *parts}:
            raise ValueError("a rule has at most one test of each kind. Make it two rules.")
        found, condition = found | parts, condition[match.end() :]
    return found


def _action(text: str) -> tuple[int, int]:
    """Parse the text after the arrow in a genome's rule, such as `mouth 2`.

    Return the action's index in ACTIONS, and the kind of mouth or shell, counted from 0.
    """
    name, kind = re.fullmatch(r"(.*?) ?(\d*)", text).groups()  # type: ignore[union-attr]
    if name not in ACTIONS:
        raise ValueError(f'a rule cannot end in "{name}". {suggest(name, ACTIONS)}')
    action = ACTIONS.index(name)
    if kind and (action not in (MOUTH, SHELL) or kind not in map(str, range(1, N_KINDS + 1))):
        raise ValueError(f"only a mouth or a shell has a kind, from 1 to {N_KINDS}.")
    return action, int(kind or 1) - 1


def _role(name: str) -> int:
    if name not in ROLES:
        raise ValueError(f'there is no role "{name}". {suggest(name, ROLES)}')
    return ROLES.index(name)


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
