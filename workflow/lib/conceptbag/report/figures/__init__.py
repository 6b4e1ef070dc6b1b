"""The figures of the sources, drawn from a study's results."""
