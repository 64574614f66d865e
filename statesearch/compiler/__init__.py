"""Translates Python functions, and the data they read, into native code. Knows nothing of search.

The translator walks each function's syntax tree with *shapes* in place of values, inlines every
call, and writes LLVM IR. It takes only what it can do exactly as Python does. Anything else is
refused when translating, or is a *fault* when running: an overflow, an index out of range.

Read it in this order: `shapes`, `data`, `builder`, `flow`, `arithmetic`, `sequences`, then the walk
itself in `frames`, `objects`, `operators`, `calls`, `expressions` and `statements`. The builtins are
plain Python in `prelude`. `bindings` ties a translation to live objects and `native` runs it.
`structs` and `systems` add what our own kernels need, and `functions` offers that to builders of tables.
"""
