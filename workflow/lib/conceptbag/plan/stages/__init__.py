"""What the rules declare: the files, settings and resources of each stage."""
