"""Public entity recognition for spaCy. Importing this package does not import spaCy."""

__version__ = "0.1.0"
