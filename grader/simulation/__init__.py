"""Bots and submissions against each other, for experiments. `docs/simulator.md` has examples."""

from grader.simulation.page import write_page
from grader.simulation.rule_sets import with_rules
from grader.simulation.running import simulate
from grader.simulation.summary import Rate, Simulation

__all__ = ["Rate", "Simulation", "simulate", "with_rules", "write_page"]
