"""Which documents are learned from and which are tested: folds, groups and time."""
