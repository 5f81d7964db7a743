"""Working the page with no browser, and checking what it gives to keep."""

import json
import shlex
from functools import partial
from pathlib import Path

import numpy as np
from folders import TINY, command, wait_until

from alife.files.archive import from_archive
from alife.watching.opening import open_source
from alife.web.menu import Menu
from alife.web.visit import Visit

SIZE = (410, 200)


class Tab:
    """Sends what the page's script would, and keeps what it is shown."""

    def __init__(self, source, **options):
        self.visit, self.seen = Visit(Menu(partial(open_source, str(source), **options))), {}
        self.picture = self.file = None
        wait_until(lambda: self._ask(("play", [False])) and self.seen["view"])
        self.act("play", False)

    def _ask(self, *actions):
        sights, picture, file = self.visit.answer({"size": SIZE, "actions": actions})
        self.seen |= json.loads(json.dumps(sights))
        self.picture, self.file = picture or self.picture, file or self.file
        return self.seen

    def act(self, name, *arguments):
        def is_done():
            seen = self._ask()
            return not (seen["is_waiting"] or seen["view"]["is_working"])

        self._ask((name, list(arguments)))
        wait_until(is_done)
        return self.seen

    def step(self, n):
        for _ in range(n):
            self.act("step")

    def download(self, kind):
        self.file = None
        path = Path(self.act("download", kind)["file_name"])
        path.write_bytes(self.file)
        return path

    @property
    def world(self):
        return self.visit.viewer.stage.simulation


def write_tiny(path="tiny.yaml", **changes):
    Path(path).write_text(json.dumps(TINY | changes))
    return Path(path)


def assert_run_leads_to(scenario, checkpoint):
    """Every array of the world, but for the tallies that a branch starts afresh."""
    out = scenario.parent / f"again-{scenario.stem}"
    command(shlex.join(["run", str(scenario), "--out", str(out), "--no-figures"]))
    (ended,) = out.glob("state/*/checkpoint*.npz")
    (header, arrays), (kept_header, kept) = (
        from_archive(path.read_bytes(), path) for path in (ended, checkpoint)
    )
    assert header["step"] == kept_header["step"]
    for name in (name for name in kept if not name.startswith("by_age/")):
        np.testing.assert_array_equal(arrays[name], kept[name], err_msg=name)
