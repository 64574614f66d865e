"""Turns an experiment's stored runs into tables, plots and a page."""

from statesearch.lab.report.writing import write_report

__all__ = ["write_report"]
