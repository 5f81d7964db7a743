"""The default bins of latitude are all of one size."""

import numpy as np
import pytest
from folders import run_here

from alife.logs.tables.places import count_equal_bins


def test_every_height_up_to_a_thousand_gets_equal_bins():
    counts = {height: count_equal_bins(height) for height in range(1, 1001)}
    assert all(height % n == 0 and n >= min(height, 15) for height, n in counts.items())
    assert [counts[height] for height in (20, 37, 40, 44, 100, 150)] == [20, 37, 40, 22, 25, 30]
    assert count_equal_bins(1009) == 30


@pytest.mark.parametrize("projection", ["equirectangular", "equal-area"])
def test_a_full_field_has_no_sawtooth(workdir, projection):
    keys = {"world": {"width": 21, "height": 44, "projection": projection}, "steps": 0}
    keys |= {"organisms": False, "start.density": 1}
    rows = run_here("default", keys).latitudes
    assert rows["wild_cells"].tolist() == [42] * 22
    np.testing.assert_allclose(rows["latitude"], -rows["latitude"][::-1])
    asked = run_here("asked", keys | {"log.latitude_bins": 30}).latitudes
    assert len(asked) == 30 and set(asked["wild_cells"]) == {21, 42}
