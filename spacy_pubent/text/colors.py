"""The classes' colours in displaCy and in our pages: tints of the Okabe-Ito palette."""

from spacy_pubent.text.mentions import LABELS

COLORS = dict(zip(LABELS, ("#a6d5f2", "#f5cf7a", "#8fd9c0", "#e6b8d2", "#f4ef94"), strict=True))
