"""A coded sample of a run, and the error rates that follow from it."""
