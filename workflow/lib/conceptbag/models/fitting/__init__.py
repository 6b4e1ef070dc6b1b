"""From labelled texts to a whole model, with its decision rule and held-out scores."""
