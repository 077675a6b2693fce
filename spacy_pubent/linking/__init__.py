"""Who a mention means: the knowledge base, candidates from it, and their ranking."""
