"""Which actors share documents."""

import numpy as np
import pyarrow as pa

from spacy_pubent.summaries.cells import UNKNOWN, Counts, run_starts

_DOCUMENTS_AT_ONCE = 5000


def co_mentions(actors: Counts, size: int) -> pa.Table:
    """The edges among the `size` actors who are in the most documents, the heaviest first."""
    leading = actors.leading(size)
    nodes, node = actors.items.take(leading), actors.columns(leading)
    document, node = actors.cells.document[node != UNKNOWN], node[node != UNKNOWN]
    shared = np.zeros((len(nodes), len(nodes)), dtype=np.int64)
    cuts = run_starts(document // _DOCUMENTS_AT_ONCE)[1:]
    for rows, columns in zip(np.split(document, cuts), np.split(node, cuts), strict=True):
        matrix = np.zeros((_DOCUMENTS_AT_ONCE, len(nodes)), dtype=np.float32)
        matrix[rows % _DOCUMENTS_AT_ONCE, columns] = 1
        shared += (matrix.T @ matrix).astype(np.int64)
    first, second = np.nonzero(np.triu(shared, 1))
    order = np.argsort(-shared[first, second], kind="stable")
    sources, targets = nodes.take(first[order]), nodes.take(second[order])
    return pa.table(
        {
            "source": sources["actor"],
            "target": targets["actor"],
            "weight": shared[first, second][order],
            "source_label": sources["label"],
            "target_label": targets["label"],
        }
    )
