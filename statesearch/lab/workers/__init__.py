"""Runs tasks in other processes, here or on a Dask cluster, and carries a user's files to them."""
