"""What only a study has: many candidates on the same folds."""
