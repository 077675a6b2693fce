"""Load an installed pipeline by its name, and run it on one text."""

import spacy

from spacy_pubent.cli.running import run
from spacy_pubent.errors import PubentError

TEXT = "Bundeskanzler Olaf Scholz (SPD) war im Bundestag. Das meldet die Süddeutsche Zeitung."


def main(model: str) -> None:
    doc = spacy.load(model)(TEXT)
    for span in doc.spans["pubent"]:
        print(f"{span.label_:<11} {span._.pubent_score:.2f}  {span.text} = {span._.pubent_actor}")
    if not doc.ents or len(list(doc.sents)) != 2:
        raise PubentError(f"{model} found no entities or sentences in: {TEXT}")
    print(f'Ready: spacy.load("{model}")')


if __name__ == "__main__":
    run(main)
