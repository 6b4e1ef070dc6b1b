"""Words and pictures. build.py writes a study's page, and folder.py that of `evaluate`."""
