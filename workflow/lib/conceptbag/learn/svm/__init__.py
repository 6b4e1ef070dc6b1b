"""Support vector machines, and their two solvers."""
