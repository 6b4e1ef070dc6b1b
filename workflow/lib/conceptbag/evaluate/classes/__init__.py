"""Match a file's classes with those of one or two models."""
