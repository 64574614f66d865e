"""Contraction hierarchies (Geisberger, Sanders, Schultes and Delling, 2008)."""
