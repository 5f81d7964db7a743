"""Up to format 3, digits in a stored key were a position, whatever the entries were named."""

from pathlib import Path

import pytest

import alife
from alife.store.archive import from_archive, to_archive


@pytest.mark.parametrize(("version", "changed"), [(3, 1), (4, 0)])
def test_stored_changes_ramps_and_events_keep_their_meaning(workdir, version, changed):
    path, bands = Path("world.npz"), [{"name": name, "share": 0.5} for name in ("1", "2")]
    event = {"at": 1, "set": {"climate.1.rule": "B2/S2"}}
    alife.World({"world": {"width": 21, "height": 10}, "climate": bands, "events": event}).save(
        path
    )
    header, arrays = from_archive(path.read_bytes(), path)
    ramp = {"start": 0.0, "target": 2.0, "began": 0, "over": 2}
    stored = {"changes": {"climate.1.spores": 0.5}, "ramps": {"climate.1.light": ramp}}
    path.write_bytes(to_archive(header | stored | {"format": version}, arrays))
    for world in (alife.World.load(path), alife.World({"start.from": path})):
        world.run(3)
        climates = [(band.rule, band.spores, band.light) for band in world.config.climate]
        assert climates.pop(changed) == ("B2/S2", 0.5, 2)
        assert climates == [("B3/S23", 0, 0)]
