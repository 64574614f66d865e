"""Turns a problem's hooks into spaces to search, and tests what those hooks claim."""
