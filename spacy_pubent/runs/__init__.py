"""`annotate` and `relink`: shards, workers, and the folder that a run is stored in."""
