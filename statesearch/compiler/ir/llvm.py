"""Has LLVM turn IR into an object file. It imports nothing of ours, as a helper process runs it."""

import json
from collections.abc import Collection
from functools import cache
from typing import Any


@cache
def binding() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # A kernel uses its struct's address hundreds of times. Past this limit, which is 100 unless it is set,
    # LLVM gives up proving that nothing else points there, and reads the fields again after every store.
    llvm.set_option("statesearch", "--capture-tracking-max-uses-to-explore=2000")
    return llvm


def cpu_features() -> str:
    try:
        features = [str(binding().get_host_cpu_features().flatten())]
    except RuntimeError:  # LLVM cannot tell on some systems
        features = []
    if binding().get_process_triple().startswith(("aarch64", "arm64")):
        # It would turn the heap's choices back into branches, which the processor cannot predict.
        features.append("-enable-select-opt")
    return ",".join(filter(None, features))


def target_machine(level: int) -> Any:
    target = binding().Target.from_triple(binding().get_process_triple())
    return target.create_target_machine(
        cpu=binding().get_host_cpu_name(),
        features=cpu_features(),
        opt=level,
        codemodel="jitdefault",
        jit=True,
    )


def object_code(texts: list[str], exports: Collection[str], is_quick: bool) -> bytes:
    """Link these modules and optimise them. A quick build runs only the few passes that gain the most."""
    llvm, machine = binding(), target_machine(1 if is_quick else 3)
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
    passes = _few_passes() if is_quick else builder.getModulePassManager()
    passes.run(module, builder)
    # llvmlite's `close` does not reach the method that frees a pass manager, which leaks 300 kB of it.
    llvm.newpassmanagers.NewPassManager._dispose(passes)
    passes.detach()
    return bytes(machine.emit_object(module))


def _few_passes() -> Any:
    passes = binding().create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    return passes


def _serve() -> None:
    """The input is a file with the arguments of `object_code`, and the answer takes their place in it."""
    with open(0, "r+b") as file:
        code = object_code(*json.load(file))
        file.seek(0)
        file.write(code)
        file.truncate()


if __name__ == "__main__":
    _serve()
