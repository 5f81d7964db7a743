"""The ends of a chart's scale, which the page labels together with their middle."""

import numpy as np
import pytest

from alife.web.charts import _bounds


def test_a_scale_of_counts_holds_them_and_has_a_whole_middle():
    for most in [*range(300), 2_100, 123_456]:
        low, high = _bounds(np.array([0, most]))
        assert low == 0 and most <= high <= max(1.5 * most, 10) and high % 2 == 0


@pytest.mark.parametrize("rewards", [[np.nan], [0.7, np.nan], [-0.01, 1.9], [-1.3, -0.2], [0.003]])
def test_a_scale_of_rewards_holds_them_and_0_and_has_a_round_middle(rewards):
    low, high = _bounds(np.array(rewards))
    assert low <= np.nanmin([0, *rewards]) and np.nanmax([0, *rewards]) <= high and low < high
    assert (low + high) / 2 == pytest.approx(round((low + high) / 2, 2))
