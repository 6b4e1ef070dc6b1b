"""Fit the automatic model: several members, weighed for each class."""
