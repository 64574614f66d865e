"""The compiled engine.

numba compiles each kernel once per machine, with the hooks left open. The compiler translates a
problem's hooks, and LLVM inlines them into the kernel. The machine code is cached, so a later run
needs neither numba nor the optimiser.
"""
