"""The parts of an encoder: its files, what they ask for, and the two ways to run it."""
