"""Where torch models train. Served ones always run on the CPU."""

import spacy

from spacy_pubent.errors import PubentError


def use_gpu(gpu_id: int) -> None:
    """Put the torch models that are built from now on on that GPU. -1 is the CPU."""
    if gpu_id < 0:
        return
    try:
        spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise PubentError(
            f'GPU {gpu_id} cannot be used: {error}. Install the extra "gpu", or give -1 as its id.'
        ) from None
