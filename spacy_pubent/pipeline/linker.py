"""The component `pubent_linker`."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from statistics import mean

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.errors import PubentError
from spacy_pubent.garbage import collector_paused
from spacy_pubent.linking.linker import Linker
from spacy_pubent.linking.ranker import Ranker
from spacy_pubent.models.encoder import Files, under_prefix, with_prefix
from spacy_pubent.models.tagging import WordTagger, served_tagger
from spacy_pubent.models.verifier import verify
from spacy_pubent.pipeline.scoring import LINK_SCORE_WEIGHTS, Scorer
from spacy_pubent.pipeline.spans import our_spans, write_links
from spacy_pubent.pipeline.storage import SOURCES, BuiltFromSources, read_files
from spacy_pubent.text.countries import iso_country
from spacy_pubent.text.dates import iso_date
from spacy_pubent.text.mentions import Mention, standard_label
from spacy_pubent.text.pairs import Pair

RANKER = "ranker.json"
_KNOWLEDGE, _PAIRS = "knowledge.json", "pairs."
_MOST_DESCRIPTIONS = 2
_THRESHOLD, _COUNTRY = 0.5, "DE"


@Language.factory(
    "pubent_linker",
    requires=["doc.spans"],
    assigns=["token.ent_kb_id"],
    default_config={
        "knowledge": None,
        "names": None,
        "threshold": _THRESHOLD,
        "country": _COUNTRY,
        "pairs": None,
        "scorer": {"@scorers": "pubent.link_scorer.v1"},
    },
    default_score_weights=LINK_SCORE_WEIGHTS,
)
def make_linker(
    nlp: Language,
    name: str,
    knowledge: str | None,
    names: str | None,
    threshold: float,
    country: str,
    pairs: str | None,
    scorer: Scorer | None = None,
) -> "LinkerPipe":
    if not 0 < threshold <= 1:
        raise PubentError(f"'{name}' needs a threshold above 0 and up to 1, not {threshold}.")
    sources = {"knowledge": knowledge, "names": names, "pairs": pairs}
    return LinkerPipe(name, sources, threshold, iso_country(country), scorer)


class LinkerPipe(BuiltFromSources, Pipe):
    """Writes a `Linker`'s answers to the spans in `doc.spans["pubent"]`."""

    def __init__(
        self,
        name: str,
        sources: dict[str, str | None],
        threshold: float,
        country: str,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(name, sources)
        self.threshold, self.country, self.scorer = threshold, country, scorer
        self.unlisted: Collection[str] = ()
        """Spellings that the file of names may remove although no list has them."""

    @cached_property
    @collector_paused()
    def linker(self) -> Linker:
        new = {key: Path(path) for key, path in self.sources.items() if self.is_new(key)}
        if "knowledge" in new:
            knowledge = Knowledge.from_disk(new["knowledge"])
        elif self.saved:
            knowledge = Knowledge.from_bytes(self.saved[_KNOWLEDGE])
        else:
            knowledge = Knowledge.default()
        if "names" in new:
            knowledge = knowledge.with_names_file(new["names"], self.country, self.unlisted)
        files = read_files(new["pairs"]) if "pairs" in new else self.saved
        ranker = Ranker.from_bytes(bytes(files[RANKER])) if files else Ranker.shipped()
        model = under_prefix(_PAIRS, files)
        pairs = SentencePairs(served_tagger(model)) if model and ranker.weighs_pairs else None
        return Linker(knowledge, ranker, self.threshold, self.country, pairs)

    def use(self, knowledge: Knowledge) -> None:
        old = self.linker
        self.linker = Linker(knowledge, old.ranker, old.threshold, old.home, old.pairs)

    def __call__(self, doc: Doc) -> Doc:
        spans, date = our_spans(doc, self.name), iso_date(doc._.pubent_date)
        mentions = [Mention(s.start_char, s.end_char, standard_label(s.label_)) for s in spans]
        if mentions:
            country = iso_country(doc._.pubent_country) if doc._.pubent_country else ""
            write_links(doc, self.linker(doc.text, mentions, date, country))
        return doc

    def to_files(self) -> Files:
        knowledge = {_KNOWLEDGE: self.linker.knowledge.to_bytes()}
        return super().to_files() | knowledge | model_files(self.linker)

    def from_files(self, files: Files) -> None:
        super().from_files(files)
        vars(self).pop("linker", None)


def linker_of(
    nlp: Language,
    knowledge: str | None,
    names: str | None,
    country: str | None,
    unlisted: Collection[str] = (),
) -> Linker:
    """The pipeline's linker, or else the package's, with those settings that are given."""
    present = next((part for _, part in nlp.pipeline if isinstance(part, LinkerPipe)), None)
    threshold, home = (present.threshold, present.country) if present else (_THRESHOLD, _COUNTRY)
    pipe = make_linker(nlp, "pubent_linker", knowledge, names, threshold, country or home, None)
    pipe.unlisted = unlisted
    if present and not (knowledge or names) and pipe.country == home:
        return present.linker
    if present:
        pipe.from_files(present.to_files() | {SOURCES: b"{}"})
    return pipe.linker


def model_files(linker: Linker) -> Files:
    """The ranker, with the sentence-pair model on whose scores it was trained."""
    files = {RANKER: linker.ranker.to_bytes()}
    if isinstance(linker.pairs, SentencePairs):
        files |= with_prefix(_PAIRS, linker.pairs.tagger.to_files())
    return files


class SentencePairs:
    """The paper's second stage: a transformer compares the mention with texts about the actor."""

    def __init__(self, tagger: WordTagger) -> None:
        self.tagger = tagger

    def __call__(self, text: str, mention: Mention, actors: Sequence[Actor]) -> list[float]:
        groups = [pairs_for(text, mention, actor) for actor in actors]
        scores = iter(verify(self.tagger, [pair for group in groups for pair in group]))
        return [mean(next(scores) for _ in group) for group in groups]


def pairs_for(text: str, mention: Mention, actor: Actor) -> list[Pair]:
    facts = actor.facts
    terms = dict.fromkeys(term.name for term in (*facts.parties, *facts.offices[:3]))
    head = ", ".join(filter(None, (actor.name, facts.country, *terms)))
    abouts = facts.about[:_MOST_DESCRIPTIONS] or ("",)
    return [Pair.around(text, mention, f"{head}: {about}") for about in abouts]
