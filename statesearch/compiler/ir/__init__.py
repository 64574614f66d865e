"""Writes LLVM IR, and turns it into machine code. Nothing here knows a Python type."""
