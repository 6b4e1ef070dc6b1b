"""How accurate the automatic model and the representations are, with all labels."""
