"""One reader a format. Each takes a `Reading` and yields documents."""
