"""How well several coders agree with each other, and a model with them."""
