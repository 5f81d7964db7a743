"""Changes to how Numba compiles: helpers no further than their callers need, and which vectors.

Numba optimises every function and makes machine code of it, and then does both again to the copy
in each caller. Python never calls a helper, so here it is left as it is until a
kernel takes it in.
"""

import gc
from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler, config, registry, types
from numba.core.types.misc import unliteral
from numba.core.typing.templates import infer_global

_NOWHERE = SimpleNamespace(set_env=lambda name, environment: None)
_REGISTERED: list[Any] = []  # since Numba holds them only weakly


class _Unfinished(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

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


class _HelperCompiler(compiler.Compiler):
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


class KernelCompiler(compiler.Compiler):
    """Kernels are mostly short loops over a body's cells or a row of weights.

    LLVM's loop vectoriser takes those for long ones, and makes them slower and slow to compile. So
    it runs only for a kernel that asks, and straight-line code is vectorised in its place.
    """

    def _compile_bytecode(self) -> Any:
        is_vectorised = getattr(self.state.func_id.func, "is_vectorised", False)
        wanted = {"LOOP_VECTORIZE": is_vectorised, "SLP_VECTORIZE": True}
        usual, was_collecting = {name: getattr(config, name) for name in wanted}, gc.isenabled()
        vars(config).update(wanted)
        gc.disable()  # compiling makes millions of objects, and keeps most of them until it ends
        try:
            return super()._compile_bytecode()
        finally:
            vars(config).update(usual)
            if was_collecting:
                gc.enable()
