"""Parliamentary records, with a document for each turn of a speaker."""
