"""Reads an experiment's file, does its runs, and stores them."""

from statesearch.lab.experiment.running import run_experiment

__all__ = ["run_experiment"]
