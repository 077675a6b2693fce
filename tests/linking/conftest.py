import re

import pytest
import spacy


@pytest.fixture(scope="session")
def linked():
    """Link a text whose mentions are written as [text] or [text|CLASS]."""
    blank = spacy.blank("de", config={"nlp": {"tokenizer": {"@tokenizers": "pubent.Tokenizer.v1"}}})
    starter = blank.add_pipe("pubent_linker")
    docs = []

    def link(marked, date=None, linker=starter):
        text, places = "", []
        for before, name, label in re.findall(r"([^[]*)(?:\[([^]|]+)\|?(\w*)\])?", marked):
            text += before + name
            places += [(len(text) - len(name), len(text), label or "POLITICIAN")] if name else []
        doc = blank.make_doc(text)
        doc.spans["pubent"] = [doc.char_span(*p, alignment_mode="expand") for p in places]
        doc._.pubent_date = date
        docs.append(linker(doc))  # A span group does not keep its Doc alive.
        return list(doc.spans["pubent"])

    return link
