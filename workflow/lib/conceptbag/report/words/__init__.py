"""Sentences and numbers, for the terminal and the page alike."""
