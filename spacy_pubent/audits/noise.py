"""What OCR errors and historical print cost."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

from spacy_pubent.audits.findings import Finding, f1_of, shown
from spacy_pubent.models.tagging import WordTagger
from spacy_pubent.text.mentions import Passage
from spacy_pubent.training.augmentation import noise
from spacy_pubent.training.augmentation.edits import Edit, apply_edits

_DRAWS = 3
_CORRUPTED = 0.03


def audit_noise(tagger: WordTagger, test: Sequence[Passage], seed: int = 0) -> Finding:
    """Compare F1 on the clean text with F1 after each kind of corruption."""
    text = "".join(passage.text for passage in test)
    rate = _CORRUPTED * len(text) / sum(map(str.isalpha, text))  # Only letters are misread.
    changes: dict[str, Callable[[Passage, Random], Iterable[Edit]]] = {
        f"{_CORRUPTED:.0%} of characters misread": partial(noise.ocr_errors, rate=rate),
        "words broken at line ends": noise.line_breaks,
        "old spelling and long s": noise.old_spelling,
    }
    random, scores = Random(seed), {"clean": f1_of(tagger.tally(test))}
    for name, change in changes.items():
        changed = [apply_edits(passage, change(passage, random)) for passage in [*test] * _DRAWS]
        scores[name] = f1_of(tagger.tally(changed))
    rows = [[name, shown(f1), scores["clean"].value - f1.value] for name, f1 in scores.items()]
    title = f"Strict F1 over {_DRAWS} draws of each change, with 95% intervals."
    return Finding(
        title, ["text", "F1", "loss"], rows, [*scores], {"F1": [*scores.values()]}, "", "F1"
    )
