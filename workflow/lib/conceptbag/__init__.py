"""Compare text representations and learners class by class, and label new texts."""
