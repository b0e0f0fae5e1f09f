"""Drives numba's compiler, so that each piece of machine code is optimised once.

numba optimises every function and emits its machine code, then does both again inside each caller.
Here a helper stops at LLVM IR, and only an entry point, with all that it calls, goes any further.
"""

import gc
from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, compiler, config
from numba.core.registry import cpu_target as _cpu_target

from .checks.guards import GuardedCompiler
from .checks.njit import compiling
from .lean import LeanCompiler
from .reports import KernelError, summarise

cpu_target: Any = _cpu_target
_config: Any = config


class _CodeLibrary(codegen.JITCodeLibrary):
    is_ours = True

    def _passes(self, level: int) -> Any:
        """Our loops run a few times each, over cells and neighbours: unrolling or vectorising them only costs."""
        tuning = llvm.create_pipeline_tuning_options(speed_level=level)
        tuning.loop_vectorization = tuning.loop_interleaving = tuning.loop_unrolling = not self.is_ours
        return llvm.create_pass_builder(self._codegen._tm, tuning)

    def _optimize_functions(self, ll_module: Any) -> None:
        """Only tidy: a helper is small for each entry point that links it, and is optimised there."""
        ll_module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(ll_module, self._passes(1))


class _HelperLibrary(_CodeLibrary):
    def finalize(self) -> None:
        self._finalized = True


class _EntryLibrary(_CodeLibrary):
    def finalize(self) -> None:
        own = {function.name for function in self._final_module.functions if not function.is_declaration}
        linked: dict[Any, None] = {}
        pending = list(self._linking_libraries)
        while pending:
            library = pending.pop()
            if library not in linked:
                linked[library] = None
                if isinstance(library, _HelperLibrary):
                    pending += library._linking_libraries
        # numba's own libraries go last: the linker drops what nothing calls yet.
        for library in sorted(linked, key=lambda library: not isinstance(library, _HelperLibrary)):
            shared = library._final_module if isinstance(library, _HelperLibrary) else library._get_module_for_linking()
            self._final_module.link_in(shared, preserve=True)
        for function in self._final_module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = llvm.Linkage.internal
        builder = self._passes(2 if self.is_ours else 3)
        passes = builder.getModulePassManager()
        if not self.is_ours or _config.BOUNDSCHECK:
            passes.add_refprune_pass()
        passes.run(self._final_module, builder)
        self._finalize_final_module()


def compile_function(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    result: Any,
    *,
    checked: bool,
    ours: bool,
    entry: bool,
    cold: bool,
) -> Any:
    """Compile to an entry point that Python can call, or to a helper that other kernels link in."""
    flags: Any = compiler.Flags()
    flags.boundscheck = checked
    # Counting references to arrays costs several times the work of a small helper.
    flags.nrt = checked
    flags.error_model = "numpy" if ours else "python"
    flags.release_gil = True
    flags.no_cfunc_wrapper = True
    flags.no_cpython_wrapper = flags.no_compile = not entry
    target = cpu_target.target_context
    library: Any = (_EntryLibrary if entry else _HelperLibrary)(target.codegen(), function.__qualname__)
    library.is_ours = ours
    library.enable_object_caching()
    pipeline: Any = LeanCompiler if ours else GuardedCompiler
    # numba makes millions of small objects, and looking among them for cycles is a tenth of its time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with compiling(checked, ours):
            compiled: Any = compiler.compile_extra(
                cpu_target.typing_context, target, function, arguments, result, flags, {}, library, pipeline
            )
    except KernelError:
        raise
    except Exception as error:
        raise KernelError(summarise(function, error)) from None
    finally:
        if collecting:
            gc.enable()
    if entry:
        for environment in compiled._find_referenced_environments():
            library.codegen.set_env(environment.env_name, environment)
    elif cold:
        for attribute in ("cold", "noinline", "optsize"):
            library.get_function(compiled.fndesc.llvm_func_name).add_function_attribute(attribute)
    return compiled
