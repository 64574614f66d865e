"""Heuristics for any problem, and the tables behind them."""
