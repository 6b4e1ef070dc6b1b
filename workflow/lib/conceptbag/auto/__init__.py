"""The automatic model: several base models, called members, whose scores are combined.

It has two forms, `stacking` for few classes and `ranking` for many. Both can learn from a `pool`
of unlabelled texts. The files here hold what the two share.
"""
