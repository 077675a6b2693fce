"""Runs of format 1, as they would look in format 2. Their files stay as they are."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spacy_pubent.readers.columns import Columns, is_headline
from spacy_pubent.runs.schema import ROW, declared
from spacy_pubent.runs.settings import Settings

_COUNTRY = "DE"


def upgraded_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """With the defaults of the settings that came later."""
    columns = {"columns": asdict(Columns()) | settings["columns"]}
    return json.loads(json.dumps(asdict(Settings()) | settings | columns))


def upgraded_documents(documents: pa.Table, country: str | None) -> pa.Table:
    if "iso_country" in documents.column_names:
        return documents
    return documents.append_column("iso_country", pa.repeat(country or _COUNTRY, len(documents)))


def upgraded_mentions(mentions: pa.Table, fields: list[str]) -> pa.Table:
    """`mentions` are those of whole documents, and `fields` are all that the run has.

    Without a column for the headline, only the text could tell what stands in it.
    """
    rows = mentions[ROW].to_numpy()
    headlines = pa.array([*filter(is_headline, fields)], pa.string())
    unknown = pa.nulls(len(rows), pa.bool_())
    added = {
        "role": pa.nulls(len(rows), pa.string()),
        "in_headline": pc.is_in(mentions["field"], headlines) if len(headlines) else unknown,
        "position": pa.array(np.arange(len(rows)) - np.searchsorted(rows, rows) + 1, pa.int32()),
    }
    columns = dict(zip(mentions.column_names, mentions.columns, strict=True)) | added
    order = [name for name in (*declared("mentions").names, ROW) if name in columns]
    return pa.table({name: columns[name] for name in order})
