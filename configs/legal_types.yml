# The fine classes of Leitner et al. (2019), for the typer's benchmark. The definitions are
# model-written; scripts/benchmark_typer.py draws the examples.
PER: {definition: Name eines Menschen, synonyms: [Person]}
RR: {definition: "Mensch, der am Gericht Recht spricht", synonyms: [Richter, Richterin]}
AN: {definition: "Mensch, der eine Partei vor Gericht vertritt", synonyms: [Anwalt, Rechtsanwältin]}
LD: {definition: Staat oder Bundesland, synonyms: [Land, Staat]}
ST: {definition: Stadt oder Dorf, synonyms: [Stadt, Gemeinde]}
STR: {definition: Straße oder Platz in einem Ort, synonyms: [Straße, Adresse]}
LDS: {definition: "Gegend, Gewässer oder Erdteil", synonyms: [Landschaft, Region]}
ORG: {definition: "Verein, Partei oder Staatenbund", synonyms: [Organisation, Verband]}
UN: {definition: wirtschaftlicher Betrieb, synonyms: [Unternehmen, Firma]}
INN: {definition: staatliche Einrichtung der Verwaltung, synonyms: [Institution, Behörde]}
GRT: {definition: "Einrichtung, die Recht spricht", synonyms: [Gericht, Gerichtshof]}
MRK: {definition: geschütztes Zeichen für Waren, synonyms: [Marke]}
GS: {definition: vom Parlament beschlossene Rechtsnorm, synonyms: [Gesetz]}
VO: {definition: von der Regierung erlassene Rechtsnorm, synonyms: [Verordnung]}
EUN: {definition: Rechtsnorm der Europäischen Union, synonyms: [EU-Norm, Richtlinie]}
VS: {definition: Anweisung innerhalb der Verwaltung, synonyms: [Vorschrift, Erlass]}
VT: {definition: Vereinbarung zwischen Staaten oder Tarifparteien, synonyms: [Vertrag, Abkommen]}
RS: {definition: zitierte Entscheidung eines Gerichts, synonyms: [Rechtsprechung, Urteil]}
LIT: {definition: "zitierter Kommentar, Aufsatz oder Drucksache", synonyms: [Literatur]}
