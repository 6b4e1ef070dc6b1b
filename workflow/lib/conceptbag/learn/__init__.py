"""Solvers, the forms of a fitted class, and the tuning of parameters and thresholds."""
