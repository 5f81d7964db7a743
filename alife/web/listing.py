"""The page lists a tab's histories by name, and tells what the visitor did in the present one."""

from itertools import count

from alife.errors import InputError
from alife.values import plain_key
from alife.web import regions
from alife.web.experiments import gist
from alife.web.histories import Histories, History
from alife.web.protocol import Payload
from alife.world.pictures import palette

MAX_NAME = 100  # characters


def labels(histories: Histories, like: History) -> dict[History, tuple[str, str]]:
    """Return the page's name and colour for each listed history of one starting world.

    That is the world from which the history `like` starts.
    """
    own = [each for each in histories.listed() if each.origin is like.origin]
    names = {each: histories.names[each] for each in own if each in histories.names}
    for each in (each for each in own if each not in names):
        told = f"{gist(each.event)[:70]} at step {each.step:,}" if each.event else "left alone"
        tries = (f"{told} ({n})" if n > 1 else told for n in count(1))
        names[each] = next(name for name in tries if name not in names.values())
    return {each: (names[each], palette.distinct(n)) for n, each in enumerate(own)}


def rename(histories: Histories, history: History, name: str) -> None:
    """Give a history a name. An empty name restores its automatic one."""
    if not (name := " ".join(name.split())):
        histories.names.pop(history, None)
        return
    if len(name) > MAX_NAME:
        raise InputError(f"a name has at most {MAX_NAME} characters.")
    others = (own for each, (own, _) in labels(histories, history).items() if each is not history)
    if plain_key(name) in map(plain_key, others):
        raise InputError("another history of this world has that name. Choose another.")
    histories.names[history] = name


def worlds(histories: Histories) -> list[Payload]:
    """List each starting world with its histories, numbered in the order that they were made."""
    numbers = {history: n for n, history in enumerate(histories.counts)}
    firsts = {id(each.origin): each for each in histories.listed()}.values()
    return [
        {
            "title": first.origin.title,
            "is_here": first.origin is histories.now.history.origin,
            "histories": [
                {"number": numbers[each], "name": name, "colour": colour}
                | {"n_events": each.n_events, "last": histories.last_step(each)}
                | {"is_here": each is histories.now.history}
                for each, (name, colour) in labels(histories, first).items()
            ],
        }
        for first in firsts
    ]


def diary(histories: Histories) -> list[tuple[int, str]]:
    """List what the visitor has done to the world that is shown, each as a step and a few words."""
    origin = histories.now.history.origin
    painted = [(0, regions.gist(*origin.choice.painted))] if origin.choice.painted else []
    return [*painted, *((event.at, gist(event)) for event in histories.events)]
