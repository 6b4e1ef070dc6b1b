"""Each class's share of a file and of its groups, corrected for the model's errors."""
