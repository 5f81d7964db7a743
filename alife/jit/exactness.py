"""Where a uint64 meets a signed number, Numba makes floats of both, and bits are lost unseen."""

from typing import Any

from numba.core import compiler, ir, types
from numba.core.types.misc import unliteral


class ExactCompiler(compiler.Compiler):
    """A compiler that refuses code in which a uint64 would become a float."""

    def _compile_bytecode(self) -> Any:
        context = self.state.targetctx  # which is this function's own copy
        convert = context.cast

        def cast(builder: Any, value: Any, old: Any, new: Any) -> Any:
            _check(old, new)
            return convert(builder, value, old, new)

        context.cast = cast
        compiled = super()._compile_bytecode()
        self._check_extremes()
        return compiled

    def _check_extremes(self) -> None:
        """`min` and `max` do their casting in code that Numba compiles by itself."""
        type_of = self.state.typemap
        for call, signature in self.state.calltypes.items():
            is_call = isinstance(call, ir.Expr) and call.op == "call"
            if is_call and getattr(type_of[call.func.name], "typing_key", None) in (min, max):
                for argument in call.args:
                    _check(type_of[argument.name], signature.return_type)


def _check(old: types.Type, new: types.Type) -> None:
    if unliteral(old) == types.uint64 and isinstance(new, types.Float):
        raise TypeError("a uint64 would become a float here. Use u64() or i64() on both sides.")
