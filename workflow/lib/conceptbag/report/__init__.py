"""One page to decide from, and its figures as files."""
