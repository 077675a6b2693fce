"""The tokenizer and the length limit of `de_pubent`."""

import re
import sys
from collections.abc import Callable

from spacy.lang.char_classes import ALPHA, ALPHA_UPPER
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex, registry

# Where web text and tweets omit the space beside a mention.
_INFIXES = (
    rf"(?<=[{ALPHA}]{{2}})\.(?=[{ALPHA_UPPER}][{ALPHA}])",
    r"[()\[\]|;!?,](?![0-9])",
    r"[\"„“”«»]",
    r"(?<=[)\]\"“”«»])[.:/-]",
    rf"(?<=[{ALPHA}0-9]{{2}})[.:/](?=[@#(\"„“«»|])",
    rf"(?<=[{ALPHA}])[+&–—@#](?=[{ALPHA}])",
)
_DECORATION = r"[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff\U0001f1e6-\U0001faff]"
_PREFIXES = (r"\.(?=[@#])", _DECORATION)
_SUFFIXES = (
    _DECORATION,
    r"(?<=[\u0300-\u036f])\.",
    rf"(?<=[{ALPHA}]{{2}}[{ALPHA_UPPER}])\.",
    rf"(?<=[{ALPHA}])[-¹²³]",
    rf"(?<=[{ALPHA}][0-9])\.",
    rf"(?<=[{ALPHA}][0-9]{{2}})\.",
)
# spaCy strips signs off one at a time, which takes quadratic time on a long run of them.
_SIGNS_ONLY = re.compile(r"^\w{0,40}[\W_]{200}")


def build_tokenizer() -> Callable[[Language], Tokenizer]:
    """`pubent.Tokenizer.v1`: the language's own, which also splits `SPD.Die` and `APA).Der`."""

    def create(nlp: Language) -> Tokenizer:
        tokenizer = registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
        prefixes, infixes = nlp.Defaults.prefixes or (), nlp.Defaults.infixes or ()
        suffixes = nlp.Defaults.suffixes or ()
        tokenizer.prefix_search = compile_prefix_regex([*prefixes, *_PREFIXES]).search
        tokenizer.infix_finditer = compile_infix_regex([*infixes, *_INFIXES]).finditer
        tokenizer.suffix_search = compile_suffix_regex([*suffixes, *_SUFFIXES]).search
        tokenizer.token_match = _SIGNS_ONLY.search
        # spaCy's limit protects its parser and `ner`; our memory does not depend on the length.
        nlp.max_length = sys.maxsize
        return tokenizer

    return create
