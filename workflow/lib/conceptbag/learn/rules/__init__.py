"""Decision rules, which take scores to labels, and their tuning."""
