"""Say what world a batch ran: its shape, the keys that differ from the defaults, and its files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from alife import __version__
from alife.results.methods.wording import as_written, joined, quoted
from alife.results.reading.names import counted
from alife.results.reading.variants import StoredVariant, all_labels
from alife.scenario.keys.code import is_own
from alife.scenario.keys.invaders import code_named_in
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.loading import SHIPPED, load_scenario, shipped_names
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import relocate_files
from alife.store.files import read_file
from alife.store.manifest import fingerprint

MAX_CHANGES = 24
_ABSENT: Any = object()
# These keys are told in words of their own, or cannot change a result.
_TOLD = {"name", "description", "steps", "seed", "replicates", "formulas", "log", "checkpoint"}
_TOLD |= {*DESIGN_KEYS, "start.from", "start.variant", "start.step"}
_SHAPE = ("width", "height", "topology")
_TOLD |= {f"world.{key}" for key in _SHAPE}


class _Reference(NamedTuple):
    """A reference is a scenario that a reader can look up, for a batch's to be compared with."""

    words: str
    keys: dict[str, Any]
    files: set[str]  # the fingerprints of those that ship with it


def world_sentences(entries: Sequence[StoredVariant]) -> Iterator[str]:
    """Yield sentences on the world of one scenario. `entries` are its variants."""
    first, scenario = entries[0], validate_keys(entries[0].resolved)
    yield f"The world of {quoted(first.scenario)} was {_shape(entries)}{_life(entries)}."
    comparer = _Comparer(entries)
    written = scenario.model_dump(mode="json", exclude_defaults=True)
    documents = [entry.resolved for entry in entries]
    if _keys_of(scenario) != first.resolved:  # an older folder lacks the keys that came later
        documents = [_keys_of(validate_keys(each)) for each in documents]
    found = [
        (list(comparer.changes("", documents, each.keys, written)), each)
        for each in _references(first.scenario)
    ]
    changes, reference = min(found, key=lambda each: len(each[0]))
    apart = ", apart from what varied between runs" * comparer.has_variation
    if changes:
        yield f"Its other settings were {reference.words}{apart}, except for: {_listed(changes)}."
    else:
        yield f"Its other settings were {reference.words}{apart}."
    formulas = (each for document in documents for each in document.get("formulas", ()))
    if told := {
        f"{'.'.join(f['path'])} = {as_written(f['text'].lstrip('= '))}": None for f in formulas
    }:
        yield f"Formulas gave {joined(told, 8, '; ')}."
    yield from _own_things(entries, reference)


def _keys_of(scenario: Scenario) -> dict[str, Any]:
    return scenario.model_dump(mode="json", exclude=DESIGN_KEYS)


def _shape(entries: Sequence[StoredVariant]) -> str:
    shapes = {tuple(entry.resolved["world"][key] for key in _SHAPE): None for entry in entries}
    if len(shapes) > 4:
        widths, heights, kinds = (sorted(set(each)) for each in zip(*shapes, strict=True))
        across, down = (
            " to ".join(map(str, sorted({each[0], each[-1]}))) for each in (widths, heights)
        )
        return f"a {' or '.join(kinds)} of {across} by {down} cells"
    return " or ".join(f"a {kind} of {width} × {height} cells" for width, height, kind in shapes)


def _life(entries: Sequence[StoredVariant]) -> str:
    if not (labels := all_labels(entries)):
        return ", with the cellular automaton alone and no organisms"
    sections = [entry.resolved["organisms"] for entry in entries]
    if all(each and each["learners"] == "ladder" for each in sections):
        return f", with the ladder of learners, one for each level ({joined(labels)})"
    among = " among its variants" * (len({tuple(entry.labels) for entry in entries}) > 1)
    noun = "learner" if len(labels) == 1 else "learners"
    return f", with the {noun} {joined(map(as_written, labels), 16)}{among}"


def _references(name: str) -> Iterator[_Reference]:
    """Yield the defaults, and then the shipped scenario of this name if there is one."""
    of_today = f"alife {__version__}"
    yield _Reference(f"the defaults of {of_today}", _keys_of(Scenario()), set())
    if name in shipped_names():
        files = set()

        def note(path: str) -> str:
            files.add(fingerprint(read_file(Path(path))))
            return Path(path).name

        shipped = load_scenario(SHIPPED / f"{name}.yaml")
        keys = relocate_files(_keys_of(shipped), note)
        yield _Reference(f"those of the scenario of that name in {of_today}", keys, files)


class _Comparer:
    """A comparer finds the keys that a scenario's variants agree on, and a reference does not."""

    def __init__(self, entries: Sequence[StoredVariant]) -> None:
        self.has_variation, self._n = False, len(entries)
        self._learners = {each["name"] for entry in entries for each in entry.learners}
        # A swept value that is text stands for a whole section, and the design gives it.
        self._swept = {k for e in entries for k, value in e.values.items() if type(value) is str}

    def changes(self, key: str, values: list[Any], usual: Any, written: Any) -> Iterator[str]:
        """Yield `key = value` for each difference at or under a key.

        `values` has its value in each variant that has it, and `usual` the reference's. `written`
        is its value in the first variant, less the keys that have their defaults.
        """
        section, _, last = key.rpartition(".")
        if key in _TOLD or (section == "organisms.settings" and last not in self._learners):
            return
        is_alike = all(value == values[0] for value in values)
        self.has_variation |= bool(key) and not is_alike
        if (is_alike and values[0] == usual) or (key in self._swept and not is_alike):
            return
        if is_alike and values[0] in (None, {}) and usual is _ABSENT:
            return  # neither has set it
        if is_alike and section == "organisms.learners" and as_written(values[0]) == last:
            return  # a rival with no keys of its own, which the first sentence has named
        parts, usual_parts = [*filter(None, map(_parts, values))], _parts(usual)
        is_other_list = isinstance(usual, list) and any([*usual_parts] != [*p] for p in parts)
        if key and is_alike and (is_other_list or not parts or not usual_parts):
            some = f" (in {len(values):,} of {self._n:,} variants)" * (len(values) < self._n)
            is_lean = usual_parts or usual in (None, _ABSENT, [], {})
            shown = written if is_lean and written is not _ABSENT else values[0]
            told = "was not set" if values[0] in (None, {}) else f"= {as_written(shown)}"
            yield f"{key} {told}{some}"
            return
        if is_other_list and usual_parts:
            usual_parts = {}
            if all([*each] == [*parts[0]] for each in parts):
                yield f"{key} had only the entries {as_written([*parts[0]])}"
        own = _parts(written)
        for name in {name: None for each in parts for name in each}:
            is_default = written is not _ABSENT and name in _parts(values[0]).keys() - own.keys()
            if name not in usual_parts and (is_default or parts[0].get(name) == last):
                continue  # it has its default, or is the name that its entry is known by
            yield from self.changes(
                f"{key}.{name}".lstrip("."),
                [each[name] for each in parts if name in each],
                usual_parts.get(name, _ABSENT),
                own.get(name, _ABSENT),
            )
        gone = [name for name in usual_parts if parts and not any(name in each for each in parts)]
        for name in gone:
            if (lacking := f"{key}.{name}".lstrip(".")) not in _TOLD:
                yield f"{lacking} was not set"


def _parts(value: Any) -> dict[str, Any]:
    """Return the keys of a section, or a list's sections by their names. Anything else has none."""
    if isinstance(value, dict):
        return value
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        return {}
    names = [each.get("label") or each.get("name") for each in value]
    is_named = all(names) and len(set(names)) == len(names)
    return dict(zip(names if is_named else map(str, range(len(value))), value, strict=True))


def _listed(changes: list[str]) -> str:
    """Join changes, and of those beyond the limit say only which sections they are in."""
    text, rest = "; ".join(changes[:MAX_CHANGES]), changes[MAX_CHANGES:]
    sections = {change.split(" ")[0].split(".")[0]: None for change in rest}
    more = f"; and {counted(len(rest), 'more key')} under {joined(sections)}" * bool(rest)
    is_cut = rest or "not listed here)" in text or "not given here)" in text
    return text + more + " (the run folder's batch.json has every value)" * bool(is_cut)


def _own_things(entries: Sequence[StoredVariant], reference: _Reference) -> Iterator[str]:
    """Yield sentences on the classes and files that a scenario used and alife does not ship."""
    # Variants that agree in these keys name the same classes, so one of them is enough to read.
    naming = ("organisms", "mechanisms", "events", "start")
    distinct = {repr([_code_in(e.resolved[key]) for key in naming]): e for e in entries}
    named = (name for e in distinct.values() for name in code_named_in(validate_keys(e.resolved)))
    if classes := dict.fromkeys(map(as_written, filter(is_own, named))):
        noun = "class" if len(classes) == 1 else "classes"
        yield f"It ran the {noun} {joined(classes)}, which alife does not include."
    files = {each: None for entry in entries for each in entry.files.items()}
    told = [
        f"{as_written(n)} (SHA-256 {key[:8]}…)" for n, key in files if key not in reference.files
    ]
    if told:
        yield f"The run folder holds {'its file' + 's' * (len(told) > 1)} {joined(told, 8)}."


def _code_in(node: Any) -> list[str]:
    """Return every text under a key that could name a class, as `mine.py:Mine` does."""
    if isinstance(node, dict | list):
        within = node.values() if isinstance(node, dict) else node
        return [text for each in within for text in _code_in(each)]
    return [node] if isinstance(node, str) and ":" in node else []
