"""Work out one formula, such as `=ratio * (level - 1) + 1`, which can do only arithmetic.

A formula that cannot be worked out raises a ValueError, whose message gives the fix.
"""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from keyword import iskeyword
from typing import Any, NamedTuple
from unicodedata import normalize

from alife.errors import suggest
from alife.values import DECIMAL_COMMA, describe, plain_key

LEVEL = "level"
MAX_LENGTH = 300
DIGITS = 12  # of a result, so that `=0.1 * 3` is the same as 0.3
SMALLEST, LARGEST = 1e-30, 1e30  # as for a number that is written out


def _tidy(number: float) -> float:
    """Return a number without the noise that floating point leaves in its last digits."""
    return number if number % 1 == 0 else float(f"{number:.{DIGITS}g}")


def nearest_whole(number: float) -> int:
    """Round to the nearest whole number. A half goes up, where Python would take the even one."""
    return int(number) if number % 1 == 0 else math.floor(_tidy(number) + 0.5)


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": nearest_whole,
    "floor": lambda number: math.floor(_tidy(number)),
    "ceil": lambda number: math.ceil(_tidy(number)),
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log10", "sin", "cos")},
}
_OF_SEVERAL = ("min", "max")  # the others take one number
_CONSTANTS = {"pi": math.pi}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,  # which overflows at once, where a power of integers could take for ever
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_ONLY_ARITHMETIC = (
    f"can hold only numbers, parameters, + - * / **, brackets and {', '.join(_FUNCTIONS)}."
)


class _Parsed(NamedTuple):
    tree: ast.expr
    names: frozenset[str]  # of the parameters that it reads, and `level`


def is_formula(value: Any) -> bool:
    """Tell whether a value is written as a formula. It is one only where a number can stand."""
    return isinstance(value, str) and value.lstrip().startswith("=")


def parameter_name(given: Any) -> str:
    """Return a parameter's name as formulas know it, or refuse one that they could not use."""
    name = _spelled(given)
    if not name.isidentifier() or len(name) > 100:
        raise ValueError(
            "a parameter's name is up to 100 letters, digits and underscores, and does not start "
            "with a digit. Rename it."
        )
    if iskeyword(name) or name in (LEVEL, *_FUNCTIONS, *_CONSTANTS):
        raise ValueError(f'"{name}" has a meaning of its own in a formula. Rename the parameter.')
    return name


def _spelled(name: Any) -> str:
    return plain_key(normalize("NFKC", str(name)))


def names_in(formula: str) -> frozenset[str]:
    """Return the names of the parameters that a formula reads, with `level` if it reads that."""
    return _parsed(str(formula)).names


def evaluate(formula: str, values: Mapping[str, float]) -> float:
    """Return the number that a formula gives, when its names have these values."""
    from simpleeval import SimpleEval  # which most scenarios never need

    tree, names = _parsed(str(formula))
    for name in sorted(names - values.keys()):
        raise ValueError(_unknown(name, values))
    evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {**_CONSTANTS, **values})
    try:
        number = float(evaluator.eval(formula, previously_parsed=tree))
        if abs(number) <= LARGEST:
            is_copied = isinstance(tree, ast.Name)
            return 0.0 if abs(number) < SMALLEST else number if is_copied else _tidy(number)
        problem = "gives too large a number"
    except OverflowError:
        problem = "gives too large a number"
    except ZeroDivisionError:
        problem = "divides by zero"
    except ValueError:
        problem = "takes a root, a power or a logarithm that does not exist"
    fix = "Change the formula, or those values." if names else "Change it."
    raise ValueError(f"the formula {describe(formula)} {problem}{_where(formula, values)}. {fix}")


def origin_of(formula: str, values: Mapping[str, float]) -> str:
    """Return a sentence to add to an error about a number, which says what formula gave it."""
    return f" That comes of the formula {describe(formula)}{_where(formula, values)}."


def _where(formula: str, values: Mapping[str, float]) -> str:
    """Return a phrase like " where sun is 0", with the values that a formula reads."""
    pairs = [f"{name} is {values[name]:g}" for name in sorted(names_in(formula) & values.keys())]
    return f" where {' and '.join(pairs)}" if pairs else ""


def _unknown(name: str, values: Mapping[str, float]) -> str:
    if name == LEVEL:
        return "`level` is known only in organisms.speed, vision and full_size. Use a number here."
    hint = f"{suggest(name, values)} Or add" if values else "Add"
    return f'there is no parameter "{name}". {hint} it, as in `parameters: {{{name}: 1}}`.'


@lru_cache(maxsize=4096)
def _parsed(formula: str) -> _Parsed:
    if len(formula) > MAX_LENGTH:
        raise ValueError(
            f"this formula is over the limit of {MAX_LENGTH} characters. Make a part of it a "
            "parameter."
        )
    text = " ".join(formula.strip()[1:].replace("\N{MINUS SIGN}", "-").lower().split())
    try:
        with warnings.catch_warnings(action="ignore"):  # about Python's own syntax
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        tree = None
    try:
        if tree is None or "#" in text:
            raise ValueError(f"cannot be read. {_hint(text)}".strip())
        return _Parsed(tree, frozenset(_checked_names(tree, text)))
    except ValueError as error:
        raise ValueError(f"the formula {describe(formula)} {error}") from None


def _checked_names(tree: ast.expr, text: str) -> set[str]:
    """Return the names that a parsed formula reads, or refuse it if it is more than arithmetic."""
    names, waiting = set(), [(tree, 0)]
    while waiting:
        node, depth = waiting.pop()
        inner: list[ast.expr] = []
        match node:
            case _ if depth > 100:
                raise ValueError("is nested too deeply. Make a part of it a parameter.")
            case ast.Constant(value=value) if type(value) in (int, float):
                pass
            case ast.Name(id=name) if name in _FUNCTIONS:
                raise ValueError(f"gives {name} no number. Write {name}(...).")
            case ast.Name():
                node.id = _spelled(node.id)
                names.add(node.id)
            case ast.BinOp(op=op) if type(op) in _OPERATORS:
                inner = [node.left, node.right]
            case ast.UnaryOp(op=op) if type(op) in _OPERATORS:
                inner = [node.operand]
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                _check_call(name, len(inner := node.args))
            case ast.Tuple() if "," in text:
                raise ValueError(f"has a stray comma: {DECIMAL_COMMA}")
            case _:
                raise ValueError(f"{_ONLY_ARITHMETIC} {_hint(text)}")
        waiting += [(each, depth + 1) for each in inner]
    return names - _CONSTANTS.keys()


def _check_call(name: str, n_numbers: int) -> None:
    if name not in _FUNCTIONS:
        raise ValueError(f'calls "{name}", which is no function. {suggest(name, _FUNCTIONS)}')
    if name in _OF_SEVERAL and n_numbers < 2:
        raise ValueError(f"must give {name} two numbers or more, like {name}(x, 1).")
    if name not in _OF_SEVERAL and n_numbers != 1:
        raise ValueError(f"must give {name} one number, like {name}(x).")


def _hint(text: str) -> str:
    if text.count("(") > text.count(")"):
        return "Close its bracket. Inside {} or [], put a formula that has a comma in quotes."
    if "^" in text:
        return "Write a power with **."
    if "%" in text:
        return "Write a percentage as a fraction, like 0.2."
    if "parameters." in text:
        return "Write a parameter's name alone, without `parameters.`."
    return "Write it like =2 * (sun + 1)."
