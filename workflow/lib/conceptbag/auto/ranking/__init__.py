"""The automatic model for many classes: shortlist them for each text, and rank the shortlist."""
