"""Models that label raw texts: the automatic one, and any candidate of a study."""
