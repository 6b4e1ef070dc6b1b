"""One binary model a class, tuned on the training part."""
