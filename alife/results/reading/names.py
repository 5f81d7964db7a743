"""Format names and numbers for messages and figures, so that different ones stay different."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor, isnan, log10

CUT = "\N{HORIZONTAL ELLIPSIS}"
MAX_LISTED = 50


def listing(names: Iterable[str], most: int = MAX_LISTED) -> str:
    """Join names with commas for a message, and only count those beyond the first `most`."""
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(n: int, noun: str) -> str:
    """Return a number with its noun, like `1 run` or `1,200 runs`."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def decimals_for(values: Iterable[float]) -> int:
    """Choose how many decimal places to print a column of numbers with.

    They are enough for three digits of the largest number, and two of the gap from least to most.
    """
    known = [value for value in values if not isnan(value)] or [0]
    largest, spread = max(map(abs, known)), max(known) - min(known)
    decimals = 3 - sum(largest >= limit for limit in (1, 100, 1000))
    return min(max(decimals, 1 - floor(log10(spread or largest or 1))), 9)


def short_keys(keys: Iterable[str]) -> dict[str, str]:
    """Map each dotted scenario key to a short name, such as `every` for `log.every`.

    It is the key's shortest ending that ends no other key and does not start with a list's index.
    """
    keys = list(dict.fromkeys(keys))

    def ending(key: str) -> str:
        parts = key.split(".")
        for n in range(1, len(parts)):
            end = ".".join(parts[-n:])
            if not parts[-n].isdigit() and sum(f".{k}".endswith(f".{end}") for k in keys) == 1:
                return end
        return key

    return {key: ending(key) for key in keys}


def shortened(names: Iterable[str], limit: int = 60) -> list[str]:
    """Cut each name to `limit` letters where possible. Names that differ always stay different."""
    names = list(names)
    distinct = list(dict.fromkeys(names))
    if all(len(name) <= limit for name in distinct):
        return names
    brief = with_short_keys(distinct)
    attempts = [
        [_cut(name, limit, limit - 1) for name in brief],
        [_cut(name, limit, limit - 1) for name in _without_common_words(brief)],
        [_cut(name, limit, limit // 2) for name in brief],
    ]
    best = max(attempts, key=lambda attempt: len(set(attempt)))
    while len(uses := Counter(best)) < len(distinct):
        best = [full if uses[cut] > 1 else cut for full, cut in zip(distinct, best, strict=True)]
    short = dict(zip(distinct, best, strict=True))
    return [short[name] for name in names]


def _cut(name: str, limit: int, n_first: int) -> str:
    """Shorten a name to `limit` letters, by replacing its middle with an ellipsis.

    `n_first` letters are kept before the ellipsis.
    """
    if len(name) <= limit:
        return name
    return f"{name[:n_first]}{CUT}{name[len(name) - (limit - 1 - n_first) :]}"


def with_short_keys(names: Sequence[str]) -> list[str]:
    """Shorten the keys in variants' names, so that `a.b.c=1, a.d=2` becomes `c=1, d=2`."""
    key = re.compile(r"(?:^|(?<=[,:] ))[^,:=]+(?==)")
    short = short_keys(found for name in names for found in key.findall(name))
    return [key.sub(lambda found: short[found[0]], name) for name in names]


def _without_common_words(names: Sequence[str]) -> list[str]:
    split = [name.split(" ") for name in names]
    common = set.intersection(*map(set, split))
    marked = (" ".join(CUT if word in common else word for word in words) for words in split)
    return [re.sub(f"{CUT}( {CUT})+", CUT, name) for name in marked]
