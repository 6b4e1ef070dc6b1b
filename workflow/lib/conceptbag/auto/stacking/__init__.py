"""The automatic model for few classes: every member scores every class, and a stack weighs them."""
