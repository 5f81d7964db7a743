import numpy as np
import pytest
from worlds import small

import alife
from alife.scenario.keys.code import LADDER
from alife.store.archive import from_archive, to_archive
from alife.world.checkpoint import capture


def assert_same_state(one, other):
    (header, arrays), (other_header, other_arrays) = (
        capture(one._simulation),
        capture(other._simulation),
    )
    assert header == other_header
    assert arrays.keys() == other_arrays.keys()
    for name, array in arrays.items():
        np.testing.assert_array_equal(array, other_arrays[name], name)


@pytest.mark.parametrize(
    "overrides",
    [
        {"start.founder_levels": list(range(1, 11)), "organisms.mutation": 0.3},
        {"organisms.learners": "evolve", "organisms.mutation": 0.3, "world.rocks": 20},
        {"organisms.learners": list(LADDER), "start.founders": 30, "start.founder_levels": 3},
        {"organisms": False, "world.noise": 3, "world.rocks": 20},
    ],
)
def test_a_loaded_world_goes_on_exactly_as_the_saved_one(tmp_path, overrides):
    world = small(overrides, rng=3)
    world.run(25)
    world.save(tmp_path / "world.npz")
    loaded = alife.World.load(tmp_path / "world.npz")
    assert loaded.steps == 25
    assert [each.explain() for each in loaded.agents] == [each.explain() for each in world.agents]
    world.run(40)
    loaded.run(40)
    assert_same_state(world, loaded)


@pytest.fixture
def saved(tmp_path):
    world = small()
    world.run(5)
    world.save(tmp_path / "world.npz")
    return tmp_path / "world.npz"


def test_it_holds_no_pickle(saved):
    with np.load(saved, allow_pickle=False) as archive:
        assert all(archive[name] is not None for name in archive)
        assert archive["cells"].shape == (30, 61)


@pytest.mark.parametrize("keep", [0, 0.01, 0.5, 0.999])
def test_a_truncated_checkpoint_is_refused(saved, keep):
    saved.write_bytes(saved.read_bytes()[: int(saved.stat().st_size * keep)])
    with pytest.raises(alife.InputError, match="truncated or damaged"):
        alife.World.load(saved)


INDICES = ("cells", "n_cells", "learner", "level", "speed", "vision", "full_size", "born")


@pytest.mark.parametrize("name", [*(f"organisms/{name}" for name in INDICES), "occupant"])
def test_arrays_that_disagree_are_refused(saved, name):
    header, arrays = from_archive(saved.read_bytes(), saved)
    arrays[name].flat[0] = 10**6
    saved.write_bytes(to_archive(header, arrays))
    with pytest.raises(alife.InputError, match="damaged"):
        alife.World.load(saved)


@pytest.mark.parametrize(
    ("version", "message"), [(99, "format version 99.*upgrade"), (0, "damaged"), ("1", "damaged")]
)
def test_an_unknown_format_is_refused(saved, version, message):
    header, arrays = from_archive(saved.read_bytes(), saved)
    saved.write_bytes(to_archive(header | {"format": version}, arrays))
    with pytest.raises(alife.InputError, match=message):
        alife.World.load(saved)


def test_a_failed_save_leaves_the_old_checkpoint(saved, monkeypatch):
    def no_space(_):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr("os.fsync", no_space)
    with pytest.raises(alife.AlifeError, match="No space left"):
        small().save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
