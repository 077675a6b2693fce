"""Users' corpora as documents, with a file for each kind of source."""
