"""Translates Python functions, and the data they read, into native code. Knows nothing of search.

The translator walks each function's syntax tree with *shapes* in place of values, and writes LLVM IR.
It takes only what it can do exactly as Python does. Anything else is *refused* when translating, or is
a *fault* when running. docs/internals/compiler.md follows one hook through it.
"""
