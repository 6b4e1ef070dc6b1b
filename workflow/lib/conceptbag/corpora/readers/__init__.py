"""One reader a format. Each takes a `ReaderInput` and yields documents."""
