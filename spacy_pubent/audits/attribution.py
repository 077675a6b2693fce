"""Which words led to a mention: Integrated Gradients (Sundararajan et al. 2017) with captum."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from spacy_pubent.errors import PubentError
from spacy_pubent.files.pages import render_page
from spacy_pubent.models.decoding import encode_tags, word_range
from spacy_pubent.models.restoring import word_logits
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.models.windows import Floats
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.words import Words, split_words

STEPS = 24
_MORE_STEPS, _TOLERANCE = (1, 4, 16), 0.02
LONGEST_TEXT = 300
_PIECES_AT_ONCE = 1200
_STRONGEST = 4


@dataclass(frozen=True)
class Attribution:
    """The mention's log-odds against no mention, shared out over the words of the text."""

    mention: Mention
    weights: Floats
    gain: float
    """The log-odds above those of a text of blank words. Complete weights add up to it."""

    def is_memorised(self, words: Words) -> bool:
        """Whether the strongest word is inside the mention, which is the paper's test."""
        first, last = word_range(words, self.mention.start, self.mention.end)
        return first <= int(self.weights.argmax()) < last

    @property
    def strength(self) -> float:
        return float(self.weights.max() / np.linalg.norm(self.weights))


class Explainer:
    """Attributes a mention to words, by fading in each word's pieces and hints together."""

    def __init__(self, tagger: WordTagger, steps: int = STEPS) -> None:
        self.tagger, self.steps = tagger, steps
        self.network = tagger.encoder.network().float().eval().requires_grad_(False)

    def __call__(self, words: Words, mention: Mention) -> Attribution:
        from captum.attr import IntegratedGradients

        first, last = word_range(words, mention.start, mention.end)
        window = next(window for window in self.tagger.windows(words) if first < window.end)
        offset, count = window.start - window.before, len(window.bounds) - 1
        inside = np.arange(first, min(last, offset + count))
        tags = encode_tags(words, [mention], self.tagger.labels)[inside]

        def log_odds(gates: Tensor) -> Tensor:
            logits = word_logits(self.network, window, gates)
            return (logits[:, inside - offset, tags] - logits[:, inside - offset, 0]).mean(dim=1)

        gates = torch.ones(1, count, device=self.network.head.weight.device)
        at_once = max(1, _PIECES_AT_ONCE // len(window.pieces))
        gain = float(log_odds(gates) - log_odds(0 * gates))
        weights = np.zeros(len(words), dtype=np.float32)
        # Where the path is rough, few steps miss much of the gain.
        for factor in _MORE_STEPS:
            found = IntegratedGradients(log_odds).attribute(
                gates, n_steps=self.steps * factor, internal_batch_size=at_once
            )
            weights[offset : offset + count] = found[0].detach().cpu().numpy()
            if abs(weights.sum() - gain) <= _TOLERANCE * max(abs(gain), 1):
                break
        return Attribution(mention, weights, gain)


def explanation_page(tagger: WordTagger, text: str, steps: int = STEPS) -> str:
    """An HTML page that shades the text's words by their weight for each mention."""
    words = split_words(text)
    if len(words) > LONGEST_TEXT:
        raise PubentError(f"The text has {len(words):,} words. Give at most {LONGEST_TEXT}.")
    explain = Explainer(tagger, steps)
    attributions = [explain(words, mention) for mention in tagger.find([text])[0]]
    shown = [
        {
            "mention": attribution.mention,
            "text": text[attribution.mention.start : attribution.mention.end],
            "words": list(_shaded(text, words, attribution)),
            "strongest": [
                (text[words.starts[n] : words.ends[n]], float(attribution.weights[n]))
                for n in np.argsort(-attribution.weights)[:_STRONGEST]
            ],
            "total": float(attribution.weights.sum()),
            "gain": attribution.gain,
        }
        for attribution in attributions
    ]
    return render_page("explanation.html", text=text, mentions=shown)


def _shaded(
    text: str, words: Words, attribution: Attribution
) -> Iterator[tuple[str, str, float, bool]]:
    """Yield the gap before each word, the word, its weight from -1 to 1, and if it is inside."""
    scaled = attribution.weights / max(float(np.abs(attribution.weights).max()), 1e-9)
    for before, start, end, weight in zip(
        [0, *words.ends], words.starts, words.ends, scaled, strict=False
    ):
        inside = attribution.mention.start <= start < attribution.mention.end
        yield text[before:start], text[start:end], round(float(weight), 2), inside
