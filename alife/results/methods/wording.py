"""Write names, values and lists for the methods paragraph, and say so whenever one is cut short."""

import json
from collections.abc import Iterable
from typing import Any

MAX_LETTERS = 200  # of one value


def quoted(name: object) -> str:
    """Return a user's name in quotation marks, on one line."""
    return json.dumps(str(name), ensure_ascii=False)


def joined(items: Iterable[str], most: int = 12, separator: str = ", ") -> str:
    """Join items as in `a, b and c`, and only count those beyond the first `most`."""
    items = list(items)
    if len(items) > most + 1:
        items[most:] = [f"{len(items) - most:,} more"]
    last = " and " if separator == ", " else f"{separator}and "
    return last.join(filter(None, [separator.join(items[:-1]), *items[-1:]]))


def as_written(value: Any) -> str:
    """Return a key's value as a scenario would have it. A long one gives only its size."""
    if len(text := _flow(value)) <= MAX_LETTERS:
        return text
    if isinstance(value, dict):
        short = {key: as_written(each) for key, each in value.items()}
        text = "{" + ", ".join(f"{_flow(key)}: {each}" for key, each in short.items()) + "}"
        return text if len(text) <= MAX_LETTERS else f"({len(value):,} keys, not listed here)"
    if isinstance(value, list):
        return f"({len(value):,} {'entry' if len(value) == 1 else 'entries'}, not listed here)"
    return f"({len(value):,} characters, not given here)"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        said = {key: each for key, each in value.items() if each not in (None, {}, [])}
        if [*said] == ["name"]:
            return _flow(said["name"])
        pairs = ", ".join(f"{_flow(key)}: {_flow(each)}" for key, each in said.items())
        return f"{{{pairs}}}" if said else "true"  # a section that is on, with its defaults
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, str):
        return value if value.isprintable() and value and "," not in value else quoted(value)
    return "unset" if value is None else json.dumps(value).removesuffix(".0")


def seeds_in_words(seeds: Iterable[int]) -> str:
    """Describe seeds by their unbroken stretches, like `seeds 1 to 10 and 20`."""
    stretches: list[list[int]] = []
    for n in (distinct := sorted(set(seeds))):
        if stretches and stretches[-1][1] == n - 1:
            stretches[-1][1] = n
        else:
            stretches.append([n, n])
    if len(stretches) > 6:
        return f"{len(distinct):,} seeds between {distinct[0]} and {distinct[-1]}"
    words = ([f"{a} to {b}"] if b > a + 1 else map(str, range(a, b + 1)) for a, b in stretches)
    return f"seed{'s' * (len(distinct) > 1)} {joined(word for each in words for word in each)}"
