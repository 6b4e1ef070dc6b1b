"""From a config to what the rules declare: files, params and resources."""
