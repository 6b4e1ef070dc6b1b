"""What a person decided on the labelling page, and the texts that it is about."""
