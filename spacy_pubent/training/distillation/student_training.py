"""Training the compact model on a teacher's probabilities and the clean labels."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random

import numpy as np
import torch
from spacy.util import fix_random_seed, minibatch
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import get_torch_default_device, warmup_linear

from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.rules import Rules
from spacy_pubent.models.graph import array
from spacy_pubent.models.hints import hints_for
from spacy_pubent.models.optimizer import has_fast_bf16
from spacy_pubent.models.pieces import PieceTokenizer
from spacy_pubent.models.scheme import Scheme
from spacy_pubent.models.served import build_served
from spacy_pubent.models.student import Student
from spacy_pubent.models.tagging import COMPACT_WINDOW, WordTagger
from spacy_pubent.progress import progress
from spacy_pubent.text.mentions import Passage
from spacy_pubent.text.words import split_words
from spacy_pubent.training.augmentation.variants import Augmentation, Chances
from spacy_pubent.training.distillation.trimming import principal_components, trim_pieces
from spacy_pubent.training.export import serve
from spacy_pubent.training.sampling import evenly_sized

_WARMUP_SHARE = 0.03


@dataclass(frozen=True)
class StudentRecipe:
    """The section `[student]` of configs/compact.cfg, which explains them."""

    encoder: str
    pieces: int
    vector_width: int
    width: int
    reaches: list[int]
    readers: int
    epochs: int
    clean_repeats: int
    batch: int
    rate: float
    vector_rate: float
    hint_dropout: float
    seed: int


def distill(
    names: Knowledge,
    taught: Sequence[Passage],
    clean: Sequence[Passage],
    dev: Sequence[Passage],
    settings: StudentRecipe,
    chances: Chances,
) -> Iterator[WordTagger]:
    """Yield the served student after each epoch.

    Its hints come from the starter gazetteer, which is the one that the package has. `names` may
    be a larger one, and supplies the names to swap in.
    """
    fix_random_seed(settings.seed)
    passages = [*evenly_sized(taught), *list(evenly_sized(clean)) * settings.clean_repeats]
    student, network = _untrained(names, [*taught, *clean], settings)
    vary, random = Augmentation(Rules(names), chances, settings.seed), Random(settings.seed)

    def epoch() -> Iterator[list[Passage]]:
        random.shuffle(passages)
        shown = progress(passages, "This epoch")
        return ([*map(vary, batch)] for batch in minibatch(shown, settings.batch))

    steps = ceil(len(passages) / settings.batch) * settings.epochs
    epochs = (epoch() for _ in range(settings.epochs))
    for _ in train_student(student, network, epochs, steps, (settings.rate, settings.vector_rate)):
        serve(student, network, dev)
        yield student


def train_student(
    student: WordTagger,
    network: Student,
    epochs: Iterable[Iterable[list[Passage]]],
    steps: int,
    rates: tuple[float, float],
) -> Iterator[None]:
    """Pause after each epoch. `rates` are for the layers and for the pieces' vectors."""
    # Each batch has another shape, and oneDNN would keep a gigabyte of kernels for past ones.
    for cache in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "16")
    network.to(get_torch_default_device())
    dense = [weight for weight in network.parameters() if weight is not network.vectors.weight]
    optimizers = (
        torch.optim.AdamW(dense, betas=(0.9, 0.98), weight_decay=0.05, fused=True),
        torch.optim.SparseAdam([network.vectors.weight]),
    )
    schedule = iter(warmup_linear(1.0, int(steps * _WARMUP_SHARE), steps))
    for batches in epochs:
        network.train()
        for batch in batches:
            _learn(student, network, batch)
            torch.nn.utils.clip_grad_norm_(dense, 1.0)
            share = next(schedule)
            for optimizer, rate in zip(optimizers, rates, strict=True):
                optimizer.param_groups[0]["lr"] = rate * share
                optimizer.step()
                optimizer.zero_grad()
        yield


def _untrained(
    names: Knowledge, passages: Sequence[Passage], settings: StudentRecipe
) -> tuple[WordTagger, Student]:
    """Start from the pretrained encoder's piece vectors, so that no teacher is needed."""
    student = WordTagger(build_served(), COMPACT_WINDOW, hint_dropout=settings.hint_dropout)
    student.scheme = Scheme().extended([m for passage in passages for m in passage.mentions])
    student.rules = Rules(Knowledge.starter())
    encoder = huggingface_from_pretrained(settings.encoder, {}, {})
    pieces = PieceTokenizer.of(encoder.tokenizer)
    texts = [passage.text for passage in passages] + [actor.name for actor in names.actors]
    student.pieces, kept = trim_pieces(pieces, texts, settings.pieces)
    pretrained = array(encoder.transformer.get_input_embeddings().weight[kept])
    vectors = principal_components(pretrained, settings.vector_width)
    sizes = len(hints_for(student.labels)), len(student.scheme.columns), settings.width
    return student, Student(
        torch.from_numpy(vectors), *sizes, settings.reaches, settings.readers, student.scheme.tags
    )


def _learn(student: WordTagger, network: Student, passages: list[Passage]) -> None:
    """Add the gradients for one batch."""
    windows, targets = [], []
    for passage in passages:
        words = split_words(passage.text)
        rows = student.scheme.targets(words, passage.mentions)
        for window in student.windows(words, is_train=True):
            first = window.start - window.before
            windows.append(window)
            targets.append(rows[first : first + len(window.bounds) - 1])
    device = network.head.weight.device
    wanted = np.concatenate(targets)
    in_mentions = torch.from_numpy(wanted[:, 0] < 1).to(device)
    with torch.autocast(device.type, torch.bfloat16, has_fast_bf16(device)):
        looks = [logits.float() for logits in network.looks(windows, forced=in_mentions)]
    gradients = (student.scheme.loss(array(logits), wanted)[1] for logits in looks)
    torch.autograd.backward(looks, [torch.from_numpy(rows).to(device) for rows in gradients])
