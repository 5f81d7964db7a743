"""Objects that Python and kernels share."""

import copy

import numba
import numpy as np
import pytest

from alife.automaton.geometry import Grid, make_grid
from alife.jit.compiled import JIT_IS_OFF
from alife.jit.structs import (
    CACHE_LINE,
    Struct,
    aligned_zeros,
    array,
    constant,
    counter,
    enlarged,
    link,
)


class Pond(Struct):
    depth = constant(float)
    is_frozen = constant(bool)
    grid = constant(Grid)
    n_frogs = counter()
    frogs = array(np.int32, 3)
    weeds = array()


class Garden(Struct):
    n_paths = constant(int)
    pond = link()


def garden_with(weeds):
    garden, pond = Garden(), Pond()
    pond.depth, pond.is_frozen, pond.grid = 2.5, True, make_grid(3, 7, "torus")
    pond.frogs, pond.weeds = np.arange(24, dtype=np.int32).reshape(2, 3, 4), weeds
    garden.n_paths, garden.pond = -4, pond
    return garden


@numba.njit
def survey(garden):
    pond = garden.pond
    pond.n_frogs += 2
    pond.frogs[0, 0, 0] -= 1
    facts = garden.n_paths, pond.depth, pond.is_frozen, pond.grid.width
    return (*facts, pond.frogs.shape, pond.frogs[1, 2, 1], pond.weeds[-1])


def test_a_kernel_reads_what_python_has_set_and_python_what_it_has_counted():
    garden = garden_with(np.array([0.5]))
    pond, count = garden.pond, garden.pond.view_of("n_frogs")
    assert survey(garden) == (-4, 2.5, True, 7, (2, 3, 4), 21, 0.5)
    assert (pond.n_frogs, count.tolist(), pond.frogs[0, 0, 0]) == (2, [2], -1)
    pond.depth, pond.is_frozen, pond.n_frogs = 1, False, 10
    pond.frogs, pond.weeds = np.full((4, 5, 6), 9, np.int32), np.array([1.0, 3.0])
    assert survey(garden) == (-4, 1.0, False, 7, (4, 5, 6), 9, 3.0)
    assert count.tolist() == [12]


def test_an_array_of_any_type_gets_a_kernel_of_its_own():
    assert [survey(garden_with(np.array([n], t)))[-1] for n, t in [(0.5, "f8"), (3, "i2")]] == [
        0.5,
        3,
    ]


@pytest.mark.parametrize(
    "frogs",
    [np.zeros((2, 2, 2)), np.zeros((2, 2), np.int32), np.zeros((2, 2, 4), np.int32)[..., ::2]],
    ids=["type", "dimensions", "gaps"],
)
def test_an_array_that_a_kernel_would_misread_is_refused(frogs):
    with pytest.raises(TypeError, match="`frogs`"):
        Pond().frogs = frogs


@pytest.mark.skipif(JIT_IS_OFF, reason="plain Python may change anything")
def test_a_kernel_can_change_only_counters():
    def pave(garden):
        garden.n_paths = 1

    with pytest.raises(Exception, match="`n_paths` is not one"):
        numba.njit(pave)(garden_with(np.zeros(1)))


def test_a_struct_cannot_be_copied():
    with pytest.raises(TypeError, match="holds addresses"):
        copy.deepcopy(garden_with(np.zeros(1)))


@pytest.mark.parametrize("shape", [(0,), (5,), (3, 0), (3, 7)])
def test_enlarging_keeps_the_rows_and_adds_aligned_zeros(shape):
    rows = aligned_zeros(shape, np.float32)
    rows += 1
    longer = enlarged(rows, 10)
    assert longer.shape == (15, *shape[1:]) and longer.sum() == rows.size
    assert np.array_equal(longer[: len(rows)], rows)
    assert not longer.size or longer.ctypes.data % CACHE_LINE == 0
