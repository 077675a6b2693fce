"""The text of a file, whatever is written in it: a module for each kind of file."""
