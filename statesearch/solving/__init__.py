"""From a call to a `Result`: `search` has the ways in, the plans say what to try, and `course` runs it."""
