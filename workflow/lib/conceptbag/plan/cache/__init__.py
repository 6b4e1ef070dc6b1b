"""Tell whether a result is still current."""
