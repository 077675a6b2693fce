"""Documents and annotations in, tables out."""
