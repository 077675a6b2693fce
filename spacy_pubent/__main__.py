from spacy_pubent.cli.main import main

main()
