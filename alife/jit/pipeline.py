"""Changes to how Numba compiles: helpers no further than their callers need, and which vectors.

Numba optimises every function and makes machine code of it, and then does both again to the copy
in each caller. Python never calls a helper, so here it is left as it is until a
kernel takes it in.
"""

import gc
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba.core import codegen, config, registry, types
from numba.core.types.misc import unliteral
from numba.core.typing.templates import infer_global

from alife.jit.exactness import ExactCompiler

_NOWHERE = SimpleNamespace(set_env=lambda name, environment: None)
_REGISTERED: list[Any] = []  # since Numba holds them only weakly


def _keep_loops_whole(module: ir.Module) -> None:
    """LLVM would unroll a loop of unknown length into two, whose ends both get mispredicted.

    Any branch may close a loop, so all get the hint. A loop of known length is still unrolled.
    """
    hint = module.add_metadata([module.add_metadata(["llvm.loop.unroll.runtime.disable"])])
    hint.operands = (hint, *hint.operands)  # LLVM knows a loop's node by its naming itself
    for function in module.functions:
        for block in function.blocks:
            if isinstance(block.terminator, ir.Branch | ir.ConditionalBranch):
                block.terminator.set_metadata("llvm.loop", hint)


class _Library(codegen.JITCodeLibrary):
    """A library that is optimised once, as a whole."""

    def add_ir_module(self, module: ir.Module) -> None:
        _keep_loops_whole(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Unfinished(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        """Numba would write into the machine code, of which there is none."""
        return _NOWHERE if self._finalized else self._codegen


class _HelperCompiler(ExactCompiler):
    def _compile_bytecode(self) -> Any:
        name = self.state.func_id.func_qualname
        self.state.library = _Unfinished(self.state.targetctx.codegen(), name)
        return super()._compile_bytecode()


class _Helper(registry.CPUDispatcher):
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """One copy serves all the constants that it is called with."""
        return super().get_call_template(tuple(map(unliteral, arguments)), keywords)


def register_helper(function: Any, **options: Any) -> None:
    """Let compiled code call it, while to Python it stays a plain function.

    Numba's `register_jitable` would compile it again for each set of options among its callers.
    """
    options |= {"nopython": True, "no_cpython_wrapper": True}
    compiled = _Helper(function, targetoptions=options, pipeline_class=_HelperCompiler)
    _REGISTERED.append(compiled)
    infer_global(function, types.Dispatcher(compiled))


class KernelCompiler(ExactCompiler):
    """Kernels are mostly short loops over a body's cells or a row of weights.

    LLVM's loop vectoriser takes those for long ones, and makes them slower and slow to compile. So
    only a kernel that asks is vectorised, both its loops and its straight-line code.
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
