"""From a call to a `Result`: `search` has the ways in, `plans` what to try, and `course` runs it."""
