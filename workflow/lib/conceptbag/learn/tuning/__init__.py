"""Choose a learner's parameters on inner folds."""
