"""From a call to a `Result`: `search` has the ways in, and `plans` and `default_plan` say what to try."""
