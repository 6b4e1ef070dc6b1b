"""The saved form of a model, and its migrations from earlier formats."""
