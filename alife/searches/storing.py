"""Write scenarios into a search's folder, each with its files, so that they run from anywhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from alife.errors import InputError
from alife.experiments.planning.setups import portable
from alife.scenario.design.search import as_written, function_named
from alife.scenario.keys.scenario import Scenario
from alife.searches.measuring import ONLY_FROM_PYTHON
from alife.store.files import read_file
from alife.store.layout import SCENARIO, FolderLayout
from alife.store.lock import FolderLock
from alife.store.writer import as_yaml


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
        if function := function_named(node):
            files[name := f"measure-{Path(function[0]).name.removeprefix('measure-')}"] = read_file(
                Path(function[0])
            )
            return f"{name}:{function[1]}"
        if callable(node):
            return (
                node.__name__
                if isinstance(node, type)
                else ONLY_FROM_PYTHON + getattr(node, "__name__", "")
            )
        return str(node) if isinstance(node, str) else node

    document = as_written(document | {"search": stored(scenario.search)})
    return files | {SCENARIO: as_yaml({k: v for k, v in document.items() if v is not None})}


def write(lock: FolderLock, folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():  # of which the scenario is last
        lock.write(folder / name, content)


def check_same_question(layout: FolderLayout, files: Mapping[str, bytes]) -> None:
    """Refuse a folder whose search asked anything else. Only its budget may change."""
    if not (stored := layout.question / SCENARIO).is_file():
        return
    old, new = (_question(each) for each in (read_file(stored), files[SCENARIO]))
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    measures = (name for name in files if name.startswith("measure-"))
    changed += [
        n
        for n in measures
        if (layout.question / n).is_file() and read_file(layout.question / n) != files[n]
    ]
    if changed:
        raise InputError(
            f"{layout.root} holds another search, which differs in: {', '.join(changed)}. Choose "
            "another folder with --out. In the same folder you can only change `search.runs`."
        )


def _question(text: bytes) -> dict[str, Any]:
    search = YAML(typ="safe", pure=True).load(text).get("search") or {}
    return {f"search.{key}": value for key, value in search.items() if key != "runs"}
