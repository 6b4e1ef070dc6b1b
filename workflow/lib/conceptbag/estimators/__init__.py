"""The models and representations as scikit-learn estimators over raw strings."""
