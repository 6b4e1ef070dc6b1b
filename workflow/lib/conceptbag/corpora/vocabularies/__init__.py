"""Vocabulary files, each kind read as the same entries."""
