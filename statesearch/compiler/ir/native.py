"""Loads machine code into this process."""

from collections.abc import Iterable
from functools import lru_cache

from statesearch import cache
from statesearch.compiler.ir import llvm
from statesearch.locking import uninterrupted


@lru_cache(maxsize=1)
def machine_key() -> str:
    """What machine code depends on besides its source."""
    with uninterrupted():
        binding = llvm.binding()
        cpu = binding.get_process_triple(), binding.get_host_cpu_name(), llvm.cpu_features()
        return cache.digest(binding.llvm_version_info, *cpu)


def provide(symbol: str, address: int) -> None:
    """Let machine code refer to memory of this process by a name."""
    with uninterrupted():
        llvm.binding().add_symbol(symbol, address)


class Library:
    """Object files, linked and loaded. They stay in memory for as long as this object does."""

    def __init__(self, objects: Iterable[bytes], exports: Iterable[str]) -> None:
        with uninterrupted():
            binding = llvm.binding()
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), llvm.target_machine(0))
            for code in objects:
                self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            self.addresses: dict[str, int] = {
                name: self._engine.get_function_address(name) for name in exports
            }
