"""The label tree, a learner for many classes."""
