"""Each operation on bits or on vectors, compiled and as the plain form that stands for it."""

import importlib.util
from types import FunctionType

import numba
import numpy as np
import pytest

from alife.jit import compiled, vectors

pytestmark = pytest.mark.skipif(compiled.JIT_IS_OFF, reason="there is only the plain form")

RECORD = np.dtype((np.record, [("six", "f4", 6), ("rows", "f4", (2, 3, 8)), ("out", "f4", (9, 8))]))
# The functions below get these two, first compiled and then plain.
bits, lanes = compiled, vectors


def without_the_compiler(module):
    """Return a copy of a module, as it is when Numba is switched off."""
    spec = importlib.util.spec_from_file_location("plain", module.__file__)
    plain = importlib.util.module_from_spec(spec)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(numba.config, "DISABLE_JIT", 1)
        patch.setattr(compiled, "JIT_IS_OFF", True)
        # What it teaches Numba has been taught already.
        patch.setattr("numba.core.typing.templates.infer_global", lambda *_: lambda each: each)
        patch.setattr("numba.extending.lower_builtin", lambda *_: lambda each: each)
        spec.loader.exec_module(plain)
    return plain


@pytest.fixture(scope="module")
def assert_forms_agree():
    modules = {"bits": without_the_compiler(compiled), "lanes": without_the_compiler(vectors)}

    def check(function, cases):
        forms = numba.njit(function), FunctionType(function.__code__, globals() | modules)
        for case in cases:
            outcomes = []
            for form in forms:
                given = [each.copy() if isinstance(each, np.ndarray) else each for each in case]
                outcomes.append((form(*given), [np.asarray(each).tobytes() for each in given]))
            assert outcomes[0] == outcomes[1], case

    return check


def some_words(n):
    rng, special = np.random.default_rng(0), [0, 1, 2**63, 2**64 - 1]
    drawn = rng.integers(2**64, size=n, dtype=np.uint64) << rng.integers(
        64, size=n, dtype=np.uint64
    )
    return np.append(np.array(special, np.uint64), drawn)


def test_the_bits_of_a_word(assert_forms_agree):
    def use(word, spread):
        bits.spread_bits(spread, 3, word)
        return bits.count_bits(word), bits.lowest_bit(word), bits.reversed_bits(word)

    assert_forms_agree(use, [(word, np.full(70, 7, np.uint8)) for word in some_words(50)])


def test_bits_from_any_place(assert_forms_agree):
    def use(words, bit):
        return bits.bits_from(words, 4, bit) & np.uint64(2**56 - 1)

    assert_forms_agree(use, [(some_words(5), bit) for bit in range(200)])


def test_comparing_many_numbers_at_once(assert_forms_agree):
    def use(numbers, start, size):
        equal = bits.equal_lanes(numbers[: start + size], start, -1, -2)
        masked = bits.equal_lanes(numbers[: start + size], start, 3, 1)
        return equal, masked, bits.bits_at_most(numbers, start, -1)

    numbers = np.random.default_rng(0).integers(-3, 3, 100, np.int32)
    assert_forms_agree(use, [(numbers, n, size) for n in range(9) for size in (0, 1, 15, 16, 40)])


def test_copies_and_views(assert_forms_agree):
    def use(rows, other):
        bits.copy_row(rows, 2, 0, rows.strides[0])
        bits.copy_words(other, rows[1], 1, 4)
        bits.flat(rows)[7] = -1
        bits.prefetch(rows, 10**9, 0)
        words = bits.words_of(rows, np.int64)
        return words.size, words[4], bits.scratch(5, np.int8).size

    assert_forms_agree(use, [(np.arange(18, dtype="f4").reshape(3, 6), np.zeros(6, "f4"))])


def some_records():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        numbers = rng.normal(size=RECORD.itemsize // 4) * 10.0 ** rng.integers(-2, 3)
        yield ((numbers.round() + 0.5 if seed % 2 else numbers).astype("f4").view(RECORD),)


def test_arithmetic_on_vectors(assert_forms_agree):
    def use(records):
        out, half = records[0].out, np.float32(0.5)
        a, b = lanes.row_of(records[0].rows, 1), lanes.row_of(records[0].rows, 4)
        lanes.store(out, (a + b) * a - b / a)
        lanes.store_row(out, 1, (1 - a) * half + 3 / b)
        lanes.store_row(out, 2, lanes.larger(a, b) + lanes.smaller(a, half))
        lanes.store_row(out, 3, (a > b) * a + (a >= b) * b + (a < half) * a + (a == b) * b)
        lanes.store_row(out, 4, lanes.where(a > b, a, half) + lanes.lane_numbers(a))
        lanes.store_row(out, 5, lanes.roots(lanes.magnitudes(a)) + lanes.zeros(a))
        lanes.store_row(out, 6, lanes.as_float32(lanes.as_float64(a) * 0.1))
        lanes.store_at(out, 59, lanes.rotated(a, 6, 1) + lanes.zeros(8))
        return a[3], lanes.lane_bits(a > b)

    assert_forms_agree(use, some_records())


def test_lanes_are_combined_in_one_order(assert_forms_agree):
    def use(records):
        six, many = lanes.vector(records[0].six), lanes.vector_at(records[0].rows, 5, 24)
        few = lanes.vector_at(records[0].rows, 1, six)
        totals = lanes.total(six), lanes.total(many), lanes.total(few)
        return totals, lanes.highest(six), lanes.highest(many)

    assert_forms_agree(use, some_records())


def test_bits_as_lanes(assert_forms_agree):
    def use(word, out):
        lanes.store(out, lanes.bits_as_lanes(word))

    assert_forms_agree(use, [(word, np.zeros(64, "f4")) for word in some_words(9).view(np.int64)])
