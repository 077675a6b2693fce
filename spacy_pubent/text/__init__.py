"""Words, sentences and mentions, by character offsets and independent of any tokenizer."""
