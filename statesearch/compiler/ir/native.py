"""Turns LLVM IR into machine code in this process, by way of the cache."""

import threading
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from statesearch import cache

_lock = threading.RLock()  # LLVM's global context serves one thread at a time


@lru_cache(maxsize=1)
def _llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # A kernel uses its struct's address hundreds of times. Past this limit, which is 100 unless it is set,
    # LLVM gives up proving that nothing else points there, and reads the fields again after every store.
    llvm.set_option("statesearch", "--capture-tracking-max-uses-to-explore=2000")
    return llvm


@lru_cache(maxsize=1)
def machine_key() -> str:
    """What machine code depends on besides its source."""
    llvm = _llvm()
    return cache.digest(
        llvm.llvm_version_info, llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()
    )


def _features() -> str:
    try:
        features = [str(_llvm().get_host_cpu_features().flatten())]
    except RuntimeError:  # LLVM cannot tell on some systems
        features = []
    if _llvm().get_process_triple().startswith(("aarch64", "arm64")):
        # It would turn the heap's choices back into branches, which the processor cannot predict.
        features.append("-enable-select-opt")
    return ",".join(filter(None, features))


def _machine() -> Any:
    target = _llvm().Target.from_triple(_llvm().get_process_triple())
    return target.create_target_machine(
        cpu=_llvm().get_host_cpu_name(), features=_features(), opt=3, codemodel="jitdefault", jit=True
    )


def _build(texts: list[str], exports: Collection[str]) -> bytes:
    llvm, machine = _llvm(), _machine()
    context = llvm.create_context()
    module = llvm.parse_assembly("", context)
    for text in texts:
        part = llvm.parse_assembly(text, context)
        for each in (module, part):
            each.triple, each.data_layout = machine.triple, str(machine.target_data)
        module.link_in(part)
    module.verify()
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exports:
            value.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = False  # the loops are short, and it doubles the time to compile
    builder = llvm.create_pass_builder(machine, options)
    passes = builder.getModulePassManager()
    passes.run(module, builder)
    _free(passes)
    return bytes(machine.emit_object(module))


def _free(passes: Any) -> None:
    """llvmlite's `close` does not reach the method that frees a pass manager, which leaks 300 kB of it."""
    _llvm().newpassmanagers.NewPassManager._dispose(passes)
    passes.detach()


def provide(symbol: str, address: int) -> None:
    """Let machine code refer to memory of this process by a name."""
    _llvm().add_symbol(symbol, address)


class Library:
    """Machine code, loaded. It stays in memory for as long as this object does."""

    def __init__(self, key: str, texts: Callable[[], list[str]], exports: Collection[str]) -> None:
        with _lock:
            stored = cache.load("code", key)
            if stored is None:
                code = _build(texts(), exports)
                cache.store("code", key, code)
            else:
                code = bytes(stored)
            llvm = _llvm()
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            self.addresses: dict[str, int] = {
                name: self._engine.get_function_address(name) for name in exports
            }
