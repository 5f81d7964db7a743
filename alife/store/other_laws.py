"""The refusal to take more steps of a run that was made under another version of the laws."""

from typing import Any

from alife.errors import CannotReplayError
from alife.files import formats
from alife.files.shell import quote
from alife.store.layout import Layout

# The releases before the laws had a version, by the format that each wrote.
_COMMITS = {1: "dd23aba", 2: "615db0a", 3: "5b90965"}


def has_other_laws(manifest: dict[str, Any]) -> bool:
    return manifest["laws"] != formats.LAWS_VERSION


def other_laws(layout: Layout, manifest: dict[str, Any], action: str) -> CannotReplayError:
    """Return the error for an `action`, such as "replayed", with the three ways on."""
    maker = f"alife {manifest.get('alife')}"
    if commit := _COMMITS.get(manifest["format"]):
        maker += f" (commit {commit})"
    folder = quote(f"{layout.root.as_posix()}/")
    variant = " and `start.variant`" * (len(manifest["variants"]) > 1)
    return CannotReplayError(
        f"{layout.root} cannot be {action} here. It was made under version {manifest['laws']} of "
        f"the laws, and this alife has version {formats.LAWS_VERSION}, which gives other numbers. "
        "You can:\n"
        f"  branch from it, with `start.from: {folder}`{variant} in a scenario with more `steps`\n"
        f"  run it afresh: {layout.command} --out NEW\n"
        f"  or install the version that made it, {maker}."
    )
