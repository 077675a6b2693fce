"""The articles in a text, whichever file it came from: a module for each press database."""
