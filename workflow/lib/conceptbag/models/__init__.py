"""What every model is, however it was made: from texts to decisions, and its saved form."""
