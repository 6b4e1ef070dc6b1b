"""Deciding at a precision: which answers are accepted, and which go to review."""
