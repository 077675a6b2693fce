"""Name lists, and the rules that match them in text."""
