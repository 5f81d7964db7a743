"""Working the page with no browser, and checking what it gives to keep."""

import json
import shlex
from pathlib import Path

import numpy as np
from folders import TINY, command, wait_until

from alife.store.archive import from_archive
from alife.web.menu import Menu
from alife.web.opening import OpenedWorld, open_source
from alife.web.session import Session

SIZE = (410, 200)


class Tab:
    """Sends what the page's script would, and keeps what it is shown."""

    def __init__(self, source, **options):
        if isinstance(source, Tab):  # a duplicate
            self.session = Session(source.session._menu, source.session)
        else:
            opened = (
                source if isinstance(source, OpenedWorld) else open_source(str(source), **options)
            )
            self.session = Session(Menu(opened))
        self.seen, self.picture, self.file = {}, None, None
        self.wait()
        self.act("play", False)

    def ask(self, *actions):
        known = self.seen.get("files", [])
        payloads, picture = self.session.answer({"size": SIZE, "actions": actions})
        self.seen |= json.loads(json.dumps(payloads))
        self.picture = picture or self.picture
        for key, name in (each for each in self.seen["files"] if each not in known):
            self.file_name, self.file = name, self.session.file(key).content
        return self.seen

    def wait(self):
        self.session.worker.call(lambda: None)
        wait_until(lambda: not self.session.worker.n_pending)

    def act(self, name, *arguments):
        self.ask((name, list(arguments)))
        self.wait()
        return self.ask()

    def step(self, n):
        for _ in range(n):
            self.act("step")

    def download(self, kind, *arguments):
        self.file = None
        assert kind not in self.act("download", kind, *arguments)["refusals"]
        Path(self.file_name).write_bytes(self.file)
        return Path(self.file_name)

    def pixel(self, row, column):
        camera = self.session.viewer.camera
        x, y, _ = camera.pixels_of(np.array([row * camera.lattice.width + column]))
        return [round(x[0]), round(y[0])]

    @property
    def world(self):
        return self.session.histories.world

    @property
    def listed(self):
        """The histories of the present world, by name."""
        (own,) = (each for each in self.seen["worlds"] if each["is_here"])
        return {each["name"]: each for each in own["histories"]}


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
    afresh = (
        "by_age/",
        *("meals/", "organisms/diet_logged") * bool(header["scenario"]["start"]["from"]),
    )
    for name in (name for name in kept if not name.startswith(afresh)):
        np.testing.assert_array_equal(arrays[name], kept[name], err_msg=name)
