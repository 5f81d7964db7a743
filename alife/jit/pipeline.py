"""Adapt Numba's compiler, by overriding some of its private parts.

One change is for correctness: code that would turn a uint64 into a float is refused. The others are
for speed. Numba optimises every function and makes machine code of it, and then does both again to
the copy in each caller. Python never calls a helper, so here a helper stays as plain LLVM code
until it is linked into a kernel. LLVM is also kept from treating short loops as long ones.
"""

import gc
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba.core import codegen, compiler, config, registry, types
from numba.core.ir import Expr
from numba.core.types.misc import unliteral
from numba.core.typing.templates import infer_global

_NOWHERE = SimpleNamespace(set_env=lambda name, environment: None)
_REGISTERED: list[Any] = []  # since Numba holds them only weakly


class _ExactCompiler(compiler.Compiler):
    """This compiler refuses code in which a uint64 would become a float.

    Where a uint64 meets a signed integer, Numba makes floats of both, and bits are lost unseen.
    """

    def _compile_bytecode(self) -> Any:
        context = self.state.targetctx  # which is this function's own copy
        convert = context.cast

        def cast(builder: Any, value: Any, old: Any, new: Any) -> Any:
            _check_cast(old, new)
            return convert(builder, value, old, new)

        context.cast = cast
        compiled = super()._compile_bytecode()
        self._check_extremes()
        return compiled

    def _check_extremes(self) -> None:
        """Raise a TypeError if a call of `min` or `max` would turn a uint64 into a float.

        Numba casts their arguments in code of its own, which the usual check does not see.
        """
        type_of = self.state.typemap
        for call, signature in self.state.calltypes.items():
            is_call = isinstance(call, Expr) and call.op == "call"
            if is_call and getattr(type_of[call.func.name], "typing_key", None) in (min, max):
                for argument in call.args:
                    _check_cast(type_of[argument.name], signature.return_type)


def _check_cast(old: types.Type, new: types.Type) -> None:
    if unliteral(old) == types.uint64 and isinstance(new, types.Float):
        raise TypeError("a uint64 would become a float here. Use u64() or i64() on both sides.")


def _forbid_runtime_unrolling(module: ir.Module) -> None:
    """Keep LLVM from unrolling loops of unknown length.

    It would split each into two loops, and the processor would mispredict the end of both. Any
    branch may close a loop, so all get the hint. A loop of known length is still unrolled.
    """
    hint = module.add_metadata([module.add_metadata(["llvm.loop.unroll.runtime.disable"])])
    hint.operands = (hint, *hint.operands)  # LLVM knows a loop's node by its naming itself
    for function in module.functions:
        for block in function.blocks:
            if isinstance(block.terminator, ir.Branch | ir.ConditionalBranch):
                block.terminator.set_metadata("llvm.loop", hint)


class _Library(codegen.JITCodeLibrary):
    """This Numba code library optimises its LLVM code once as a whole, not function by function."""

    def add_ir_module(self, module: ir.Module) -> None:
        _forbid_runtime_unrolling(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperLibrary(_Library):
    """This Numba code library holds a kernel's helper as LLVM code, without compiling it further.

    It neither optimises the helper nor makes machine code of it.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        """Return Numba's code generator or, once a helper's LLVM code is final, a harmless dummy.

        Numba would then use the generator to write in the helper's machine code, and there is none.
        """
        return _NOWHERE if self._finalized else self._codegen


class _HelperCompiler(_ExactCompiler):
    """This compiler leaves each helper as LLVM code, to be linked into the kernels that call it."""

    def _compile_bytecode(self) -> Any:
        name = self.state.func_id.func_qualname
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), name)
        return super()._compile_bytecode()


class _Helper(registry.CPUDispatcher):
    """This Numba dispatcher compiles a helper, a function that only compiled code calls."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Have Numba type a helper's literal arguments as ordinary values.

        One compiled copy of the helper then serves them all.
        """
        return super().get_call_template(tuple(map(unliteral, arguments)), keywords)


def register_helper(function: Any, **options: Any) -> None:
    """Let compiled code call a function, while Python still calls the uncompiled one.

    Numba's `register_jitable` would compile it again for each set of options among its callers.
    """
    options |= {"nopython": True, "no_cpython_wrapper": True}
    compiled = _Helper(function, targetoptions=options, pipeline_class=_HelperCompiler)
    _REGISTERED.append(compiled)
    infer_global(function, types.Dispatcher(compiled))


class KernelCompiler(_ExactCompiler):
    """This compiler compiles kernels, and vectorises only those marked `@vectorised`.

    Kernels are mostly short loops over a body's cells or a row of weights. LLVM's vectoriser takes
    those for long ones, which slows compiling and gains nothing.
    """

    def _compile_bytecode(self) -> Any:
        is_vectorised = getattr(self.state.func_id.func, "is_vectorised", False)
        wanted = {"LOOP_VECTORIZE": is_vectorised, "SLP_VECTORIZE": is_vectorised}
        self.state.library = _Library(
            self.state.targetctx.codegen(), self.state.func_id.func_qualname
        )
        self.state.library.enable_object_caching()
        usual, was_collecting = {name: getattr(config, name) for name in wanted}, gc.isenabled()
        vars(config).update(wanted)
        gc.disable()  # compiling makes millions of objects, and keeps most of them until it ends
        try:
            return super()._compile_bytecode()
        finally:
            vars(config).update(usual)
            if was_collecting:
                gc.enable()
