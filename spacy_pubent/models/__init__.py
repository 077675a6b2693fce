"""From words to windows of pieces, through an encoder, to mentions."""
