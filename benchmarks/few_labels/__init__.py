"""The automatic model with a few labels a class, and unlabelled texts."""
