"""The student's pieces and their first vectors, cut down from a pretrained encoder's."""

import json
from collections import Counter
from collections.abc import Iterable

import numpy as np

from spacy_pubent.errors import PubentError
from spacy_pubent.models.pieces import PieceTokenizer
from spacy_pubent.text.words import split_words

_END_OF_LATIN = "\u0250"


def trim_pieces(
    pieces: PieceTokenizer, texts: Iterable[str], size: int
) -> tuple[PieceTokenizer, list[int]]:
    """Return a tokenizer of about `size` pieces, and the former id of each.

    Every Latin letter stays, so that any word can be spelt. Then come the pieces of `texts`, and
    then the most frequent capitalised ones, which are where unseen names begin.
    """
    definition = json.loads(pieces.definition)
    model = definition["model"]
    if model["type"] != "Unigram":
        raise PubentError(f"The encoder has a {model['type']} tokenizer. Choose an XLM-R.")
    used = Counter(n for text in texts for word in pieces(split_words(text)) for n in word)
    specials = max(*pieces.frame, model["unk_id"]) + 1

    def rank(number: int) -> tuple[bool, int, bool, float]:
        piece, score = model["vocab"][number]
        letters = piece.lstrip("▁")
        is_latin = max(letters, default="") < _END_OF_LATIN
        return is_latin and len(letters) <= 1, used[number], is_latin and letters.istitle(), score

    ranked = sorted(range(specials, len(model["vocab"])), key=rank, reverse=True)
    kept = [*range(specials), *sorted(ranked[: size - specials])]
    model["vocab"] = [model["vocab"][number] for number in kept]
    definition["added_tokens"] = [t for t in definition["added_tokens"] if t["id"] < specials]
    compact = json.dumps(definition, ensure_ascii=False, separators=(",", ":"))
    return PieceTokenizer(compact.encode()), kept


def principal_components(vectors: np.ndarray, width: int) -> np.ndarray:
    """Project onto the `width` directions of most variance, scaled to unit variance overall."""
    centred = vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    # Half whitened: the first few directions would otherwise drown the rest.
    reduced = centred @ directions[:, -width:] / np.maximum(variances[-width:], 1e-6) ** 0.25
    return (reduced / reduced.std()).astype(np.float32)
