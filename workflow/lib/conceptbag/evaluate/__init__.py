"""Every number that is worked out from held-out predictions. Start at evaluation.py."""
