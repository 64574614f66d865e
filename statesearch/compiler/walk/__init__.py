"""The walk over the syntax tree. `translator` ties its parts together."""
