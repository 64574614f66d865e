"""States as rows of words, such that equal states have equal rows."""
