"""From a first look at a file to the config that `conceptbag init` writes."""
