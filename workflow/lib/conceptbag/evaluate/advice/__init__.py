"""What to do next: label more, mend labels, merge classes or decide at a precision."""
