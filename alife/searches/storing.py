"""Write scenarios into a search's folder, each with its files, so that they run from anywhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from alife.errors import InputError
from alife.experiments.planning.setups import portable
from alife.scenario.design.search import as_written, function_named
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.searches.measuring import ONLY_FROM_PYTHON
from alife.store.files import read_file, read_if_there
from alife.store.layout import SCENARIO, FolderLayout
from alife.store.lock import FolderLock
from alife.store.writer import as_yaml

MEASURE_PREFIX = "measure-"  # of the stored copy of a file that holds a user's measure


def files_of(scenario: Scenario) -> dict[str, bytes]:
    """Return a scenario's file, with its sweep and search, and the files that it names, by name."""
    plain = scenario.model_copy(update={"search": None})
    document, files = portable(plain, {}, plain.model_dump(mode="json"))
    if (starts := scenario.start.from_) is not None:
        paths = [starts] if isinstance(starts, str) else starts
        names = [f"start-{n}.npz" for n in range(len(paths))]
        files |= {name: read_file(Path(path)) for name, path in zip(names, paths, strict=True)}
        document["start"]["from"] = names[0] if isinstance(starts, str) else names

    def stored(node: Any) -> Any:
        if isinstance(node, Mapping):
            return {str(key): stored(value) for key, value in node.items()}
        if isinstance(node, list | tuple):
            return [*map(stored, node)]
        if named := function_named(node):
            path = Path(named[0])
            name = MEASURE_PREFIX + path.name.removeprefix(MEASURE_PREFIX)
            files[name] = read_file(path)
            return f"{name}:{named[1]}"
        if isinstance(node, type):
            return node.__name__
        if callable(node):
            return ONLY_FROM_PYTHON + getattr(node, "__name__", "")
        return str(node) if isinstance(node, str) else node

    document = as_written(document | {"search": stored(scenario.search)})
    kept = {key: each for key, each in document.items() if each or key not in DESIGN_KEYS}
    return files | {SCENARIO: as_yaml(kept)}


def write(lock: FolderLock, folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():  # of which the scenario is last
        lock.write(folder / name, content)


def check_same_question(layout: FolderLayout, files: Mapping[str, bytes]) -> None:
    """Refuse to run a search in a folder that holds another. `files` are those of the new one.

    The budget may always change, and so may the rest of `search` until there is an answer.
    """
    if not (stored := layout.question / SCENARIO).is_file():
        return
    old, new = (_keys_of(each) for each in (read_file(stored), files[SCENARIO]))
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    changed += [
        name
        for name in files.keys() - {SCENARIO}
        if read_if_there(layout.question / name) not in (None, files[name])
    ]
    free = ("search.runs",) if layout.answer.exists() else ("search.", MEASURE_PREFIX)
    if changed := [each for each in changed if not each.startswith(("description", *free))]:
        raise InputError(
            f"{layout.root} holds another search, which differs in: {', '.join(changed)}. Choose "
            "another folder with --out. In the same folder you can only change `search.runs`."
        )


def _keys_of(text: bytes) -> dict[str, Any]:
    document = YAML(typ="base", pure=True).load(text)  # as text, so that 1 equals "1"
    search = document.pop("search", {})
    return document | {f"search.{key}": value for key, value in search.items()}
