"""A model at work on files and streams."""
