"""What the words beside a mention add to it: `Frau` or `die` before it, `(SPD)` after it."""

import re
from collections.abc import Callable

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.context import Setting
from spacy_pubent.linking.coreference import Reference
from spacy_pubent.linking.lexicon import EITHER, PLURAL
from spacy_pubent.linking.mention_parser import Parts
from spacy_pubent.text.mentions import Mention

_ADDRESSES = {"Frau": "f", "Kollegin": "f", "Herr": "m", "Herrn": "m", "Kollege": "m"}
_BRACKET = re.compile(r"\s*(?:\[[^\]]{1,30}\]\s*)?\((?:\d\d?[,/] ?|beide |alle )?([^()]{1,45})\)")
_OF_PARTY = re.compile(r"\s+(?:der|von|of the)\s+((?:[a-zäöü]+ )?[A-ZÄÖÜ][\w/\u0308-]+)")
_REACH = 80


def in_context(
    mention: Mention, parts: Parts, setting: Setting, parties_in: Callable[[str], list[Actor]]
) -> Reference:
    text, before = setting.text, setting.word_before(mention.start)
    after = mention.end, mention.end + _REACH
    match = _BRACKET.match(text, *after) or (None if parts.name else _OF_PARTY.match(text, *after))
    stated = " ".join(match[1].split()) if match else ""
    # After "die", only "Abgeordnete" and its like can be one person.
    is_several = (
        parts.number == EITHER
        and setting.lexicon.determiners.get(before.lower()) in ("die", "several")
        and text[mention.end - 1] != "e"
    )
    return Reference(
        mention,
        parts,
        _ADDRESSES.get(before) or parts.gender,
        stated and parties_in(stated) or parts.parties,
        has_no_party=stated.lower().startswith(("parteilos", "parteifrei")),
        is_plural=is_several or parts.number == PLURAL,
    )
