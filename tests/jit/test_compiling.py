"""What the compiler refuses, since Numba would get it wrong in silence."""

import numba
import pytest

from alife.jit.compiled import JIT_IS_OFF, inlined, u64
from alife.jit.pipeline import KernelCompiler

pytestmark = pytest.mark.skipif(JIT_IS_OFF, reason="plain Python keeps every bit")


def word_or_zero(n):
    return 0 if n else ~u64(0)


@inlined
def least(n):
    return min(~u64(0), n)


def through_a_helper(n):
    return least(n)


@pytest.mark.parametrize("function", [word_or_zero, through_a_helper])
def test_a_word_never_becomes_a_float(function):
    with pytest.raises(Exception, match="a uint64 would become a float"):
        numba.njit(pipeline_class=KernelCompiler)(function)(1)
