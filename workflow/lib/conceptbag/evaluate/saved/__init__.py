"""Evaluate a saved model: on a labelled file, or on the held-out scores that it keeps."""
