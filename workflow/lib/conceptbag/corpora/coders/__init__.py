"""Several coders' answers for one text: who gave them, and which labels the text gets."""
