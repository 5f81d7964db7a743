"""Read and write rules as text, in counts, Hensel's letters or Golly's MAP.

A bounded grid may follow a rule after a colon, as in `B3/S23:T40,30`.
"""

import base64
import re
from functools import lru_cache
from typing import NamedTuple

from alife.automaton.rules.hensel import TERMS, read_terms, write_terms
from alife.automaton.rules.table import CENTRE, N_ARRANGEMENTS, NEIGHBOUR_BITS, Rule, n_neighbours
from alife.errors import InputError
from alife.terms import Neighbourhood

LIFE = "B3/S23"

_NAMES = {"life": LIFE, "conway": LIFE, "conway'slife": LIFE, "highlife": "B36/S23"}
_SUFFIXES: dict[str, Neighbourhood] = {"": "moore", "h": "triangular", "v": "von-neumann"}
_MAP_LENGTHS: dict[int, Neighbourhood] = {86: "moore", 22: "triangular", 6: "von-neumann"}
_MAX_LENGTH = 400

_FORMS = [
    re.compile(f"{form}(?P<suffix>[hv]?)")
    for form in (
        rf"b(?P<birth>{TERMS})(?:[/_]|-(?=s))?(?:s(?P<survival>{TERMS}))?",
        rf"s(?P<survival>{TERMS})(?:[/_]|-(?=b))?(?:b(?P<birth>{TERMS}))?",
        # With a slash, one letter at either end of a half is enough. With none, survival is first.
        rf"s?(?P<survival>{TERMS})s?[/_]b?(?P<birth>{TERMS})b?",
        rf"b?(?P<birth>{TERMS})b?[/_]s?(?P<survival>{TERMS})s?",
    )
]
_UNSUPPORTED = {
    r".*/.*/[cg]?[0-9]+[hv]?|g[0-9]+/?b.*": "a multi-state (Generations) rule",
    r"r[0-9]+,.*": "a Larger than Life rule",
    r".*(history|super|investigator)|wireworld|briansbrain|jvn29|langtons-.*": "a multi-state rule",
    r"w[0-9]+": "a one-dimensional Wolfram rule",
    r"b.*[0-9]-?[omp].*h": "a hexagonal rule with letters",
}
_UNSUPPORTED_GRIDS = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}


def quoted(text: str) -> str:
    """Return a user's text in quotes, made short and printable enough for a message."""
    shown = "".join(each if each.isprintable() else "?" for each in text[:40])
    return f'"{shown}..."' if len(text) > 40 else f'"{shown}"'


@lru_cache(maxsize=256)
def parse_rule(text: str, neighbourhood: Neighbourhood = "moore") -> Rule:
    """Read a rule in any notation, for a field with the given neighbourhood.

    Bare counts, such as `B3/S23` or `23/3`, count that neighbourhood's cells. Every other
    notation fixes its own neighbours, and must not depend on any that the field lacks.
    """
    try:
        rule = _read("".join(text.split()), neighbourhood)
    except InputError as error:
        raise InputError(f"rule {quoted(text)}: {error}") from None
    if not rule.fits(neighbourhood):
        raise InputError(
            f"rule {quoted(text)} depends on cells outside the {neighbourhood} neighbourhood. "
            "Use the moore neighbourhood, or a rule that ignores "
            f"{'NE and SW' if neighbourhood == 'triangular' else 'the corners'}."
        )
    return rule


def _read(text: str, neighbourhood: Neighbourhood) -> Rule:
    if len(text) > _MAX_LENGTH:
        raise InputError("too long for a rule. A table of 512 digits belongs in a rule file.")
    plain = re.sub(r"^([hv]):(.*)", r"\2\1", text.lower())  # Life32 puts the suffix first
    if ":" in plain:
        raise InputError("a bounded grid has no meaning here. Leave out the part from the colon.")
    if plain.startswith("map"):
        return _read_map(text[3:].removesuffix("=="))
    if plain in _NAMES:
        return _read(_NAMES[plain], "moore")
    for form in _FORMS:
        if match := form.fullmatch(plain):
            own = _SUFFIXES[match["suffix"]] if match["suffix"] else neighbourhood
            return _read_halves(match["birth"] or "", match["survival"] or "", own, match["suffix"])
    for pattern, family in _UNSUPPORTED.items():
        if re.fullmatch(pattern, plain):
            raise InputError(
                f"this is {family}, which is not supported. "
                "Use a rule with two states on a 3 x 3 block, such as B3/S23."
            )
    raise InputError(
        "not a rule that alife reads (named rule tables and multi-state rules are not supported). "
        "Write it like B3/S23, 23/3 (survival first), B2/S34H, B2-a/S12 or MAP..."
    )


def _read_halves(birth: str, survival: str, neighbourhood: Neighbourhood, suffix: str) -> Rule:
    has_letters = re.search("[a-z]", birth + survival)
    if has_letters and suffix:
        raise InputError(f"Hensel's letters need all eight neighbours. Drop the {suffix.upper()}.")
    if has_letters:
        neighbourhood = "moore"
    highest = int(max(re.findall("[0-9]", birth + survival), default="0"))
    if highest > (limit := n_neighbours(neighbourhood)):
        raise InputError(
            f"it counts {highest} neighbours, but a cell has only {limit} in the "
            f"{neighbourhood} neighbourhood. Use digits from 0 to {limit}."
        )
    if not has_letters:
        return Rule.counting(set(map(int, birth)), set(map(int, survival)), neighbourhood)
    live = read_terms(birth) | {each | CENTRE for each in read_terms(survival)}
    return Rule(bytes(each in live for each in range(N_ARRANGEMENTS)))


def _read_map(data: str) -> Rule:
    if len(data) not in _MAP_LENGTHS or not re.fullmatch("[A-Za-z0-9+/]*", data):
        raise InputError(
            "MAP takes 86 base64 characters (22 for a hexagonal rule, 6 for von Neumann): letters, "
            f"digits, + and /. This has {len(data)} characters. Check that it was copied whole."
        )
    bits = "".join(f"{byte:08b}" for byte in base64.b64decode(data + "=="))
    # The smaller tables leave the cells that they ignore out of the index.
    used = NEIGHBOUR_BITS[_MAP_LENGTHS[len(data)]] | CENTRE
    order = [each for each in range(N_ARRANGEMENTS) if each & used == each]
    states = dict(zip(order, map(int, bits), strict=True))
    return Rule(bytes(states[each & used] for each in range(N_ARRANGEMENTS)))


def respelled(text: str) -> str:
    """Return a rule's text in its standard spelling, such as `B3/S23` for `23/3`.

    In every neighbourhood, the result means what the given text means there.
    """
    plain = "".join(text.lower().split())
    if plain in _NAMES:
        return "HighLife" if plain == "highlife" else "Life"
    for form in _FORMS:
        if match := form.fullmatch(plain):
            return f"B{match['birth'] or ''}/S{match['survival'] or ''}{match['suffix'].upper()}"
    return text


def to_map(rule: Rule) -> str:
    """Return a rule in Golly's 86-character MAP notation, which can express any table."""
    bits = int("".join(map(str, rule.table)), 2)
    return "MAP" + base64.b64encode(bits.to_bytes(N_ARRANGEMENTS // 8)).decode().rstrip("=")


def to_text(rule: Rule) -> str:
    """Write a Life-like rule in the simplest notation that can express it.

    That is neighbour counts such as `B3/S23`, or else Hensel's letters, or else Golly's MAP.
    """
    for suffix, neighbourhood in _SUFFIXES.items():
        if counts := rule.counts(neighbourhood):
            birth, survival = ("".join(map(str, sorted(half))) for half in counts)
            return f"B{birth}/S{survival}{suffix.upper()}"
    live = {each for each, state in enumerate(rule.table) if state}
    text = f"B{write_terms(live)}/S{write_terms({each ^ CENTRE for each in live})}"
    return text if parse_rule(text) == rule else to_map(rule)


class Bounds(NamedTuple):
    """Bounds give the size of the finite grid that a Life pattern runs on, and whether it wraps.

    A grid that wraps is a torus. A side of 0 is endless.
    """

    width: int = 0
    height: int = 0
    wraps: bool = False

    @property
    def corner(self) -> tuple[int, int]:
        """Return the x and y of the top-left cell of this grid, which is centred on (0, 0)."""
        return -(self.width // 2), -(self.height // 2)


UNBOUNDED = Bounds()


def split_bounds(text: str) -> tuple[str, str]:
    """Split a rule's text at the colon, into the rule itself and its bounded grid."""
    prefix = 2 if text[:2].upper() in ("H:", "V:") else 0
    rule, _, bounds = text[prefix:].partition(":")
    return text[:prefix] + rule, bounds


def check_rule(text: str) -> None:
    """Refuse a rule's text if the rule, or the bounded grid after its colon, cannot be parsed.

    A grid that cannot be run, such as a Klein bottle, passes, so that its file can be converted.
    """
    rule, bounds = split_bounds(text)
    parse_rule(rule)
    if not re.fullmatch(r"[TKCS][0-9,*+-]+", "".join(bounds.upper().split())):
        parse_bounds(bounds)


def parse_bounds(text: str) -> Bounds:
    """Parse the bounded grid that may follow a Life rule after a colon, as in `B3/S23:T40,30`.

    `text` is what follows the colon: nothing for no bounds, `Pw,h` for a plane, or `Tw,h` for a
    torus.
    """
    plain = "".join(text.upper().split())
    if not plain:
        return UNBOUNDED
    if match := re.fullmatch(r"([PT])([0-9]{0,18})(?:,([0-9]{0,18}))?", plain):
        width = int(match[2] or 0)
        height = int(match[3] or width)
        return Bounds(width, height, match[1] == "T") if width or height else UNBOUNDED
    shifted = re.fullmatch(r"T[0-9,]+[+-][0-9,+-]+", plain)
    name = "a shifted torus" if shifted else _UNSUPPORTED_GRIDS.get(plain[0])
    problem = f"is {name}, which is not supported" if name else "is not a bounded grid"
    raise InputError(
        f"{quoted(':' + text)} {problem}. Use a plane (:P40,30), a torus (:T40,30), "
        "or a rule with no colon for the unbounded plane."
    )
