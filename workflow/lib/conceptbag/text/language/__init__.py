"""What depends on the language and the script: recognition, stop lists and stemmers."""
