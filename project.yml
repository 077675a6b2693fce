title: Public entity recognition
description: >-
  Builds `de_pubent`, which finds politicians, parties, authorities, media and journalists in
  German text, by continuous fine-tuning of XLM-R on weak and then on clean labels (Nenno 2024).

vars:
  version: 0.1.0
  config: configs/base.cfg
  gpu_id: -1
  fetch: corpora,languages,names
  aggregator: majority
  weak_words: 100000
  weak_epochs: 1
  clean_epochs: 1
  small_epochs: 4
  least_words: 180000
  furniture: 0.08
  drop_layers: 0
  served_window: 240
  teacher: training/de_pubent
  teacher_words: 2300000
  taught: training/teacher.jsonl.gz
  compact: training/compact
  ranker: training/ranker.json
  small_encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  benchmark_python: python
  most_loss: 0.02
  weak_corpus: corpus/weak.spacy
  gazetteer: corpus/gazetteer.json
  rounds: 1
  fresh_words: 200000
  reviewed_rule: rule
  model: training/de_pubent
  audits: metrics/audits/de_pubent
  study_encoder: FacebookAI/xlm-roberta-base
  study_folds: 3
  study_weak_sentences: 4000
  study_clean_sentences: 1500
  study_weak_epochs: 1
  study_epochs: 3
  study_rate: 0.00015
  shuffled_sentences: 1000
  curve_seeds: 2
  namespace: ""
  visibility: private

directories: [assets, corpus, training, metrics, packages]

workflows:
  all:
    [check, gazetteer, knowledge, corpus, train-weak, train-cft, refine, export, evaluate,
     package, install, verdict]
  compare:
    [check, gazetteer, corpus, bootstrap-replay, train-undecided, train-bootstrapped,
     train-clean-small, train-cft-small, train-weak, train-cft, train-clean, evaluate-stages]
  distill:
    [check, gazetteer, knowledge, corpus, train-weak, train-cft, refine, export, teach,
     train-compact, evaluate-compact]
  linker: [check, knowledge, train-ranker, evaluate-links, benchmark-links]
  bootstrap:
    [check, gazetteer, corpus, bootstrap-rounds, bootstrap-replay, train-undecided,
     train-bootstrapped, evaluate-bootstrap]
  audit: [check, gazetteer, corpus, audit-names, audit-gender, audit-noise, audit-precision]
  paper:
    [check, gazetteer, knowledge, corpus, study, bootstrap-rounds, bootstrap-replay,
     study-bootstrapped, audit-shuffling, train-undecided, train-bootstrapped, evaluate-bootstrap,
     train-weak, train-cft, refine, export, evaluate, curves, audit-names, audit-gender,
     audit-precision]
  benchmarks: [fetch-benchmarks, train-benchmarks, benchmark-typer, benchmark-links]

commands:
  - name: check
    help: Download the groups of sources in `fetch`, and say which sources are present
    script:
      - >-
        python -m scripts.check_assets assets corpus/inventory.json corpus/code
        --fetch=${vars.fetch}
    no_skip: true
    # Each file in corpus/code is the digest of the code that one kind of step runs.
    outputs:
      [corpus/inventory.json, corpus/code/gazetteer, corpus/code/knowledge, corpus/code/corpus,
       corpus/code/train, corpus/code/export, corpus/code/evaluate, corpus/code/teach,
       corpus/code/distill, corpus/code/linker, corpus/code/shuffling, corpus/code/study,
       corpus/code/compact-model]

  - name: gazetteer
    help: Merge the starter gazetteer, the name lists and assets/names.csv
    script:
      - python -m scripts.build_gazetteer assets assets/names.csv corpus/gazetteer.json
    deps: [corpus/code/gazetteer, corpus/inventory.json, assets/names.csv]
    outputs: [corpus/gazetteer.json]

  - name: knowledge
    help: Build the linker's knowledge base from the same lists
    script:
      - >-
        python -m spacy_pubent knowledge corpus/knowledge.json --names assets/names.csv
        --no-download --partial
    deps: [corpus/code/knowledge, corpus/inventory.json, assets/names.csv]
    outputs: [corpus/knowledge.json]

  - name: check-starter
    help: Compare the starter's people with the downloaded registers
    script:
      - python -m scripts.check_starter assets metrics/starter.md

  - name: corpus
    help: Join the clean labels with their texts, label more text weakly, and apply the decisions
    script:
      - >-
        python -m scripts.build_corpus assets corpus metrics/corpus.md
        --weak-words ${vars.weak_words} --aggregator ${vars.aggregator}
        --least-words ${vars.least_words}
    deps:
      [corpus/code/corpus, corpus/inventory.json, corpus/gazetteer.json, corpus/labels,
       corpus/decisions.jsonl, assets/sample.jsonl, assets/members.json]
    outputs:
      [corpus/weak.spacy, corpus/undecided.spacy, corpus/clean.spacy, corpus/articles.spacy,
       corpus/clean-small.spacy, corpus/dev.spacy, corpus/weak.jsonl, corpus/dev.jsonl,
       metrics/corpus.md]

  # Without the gazetteer's hints, which would give the weak labels away.
  # Weasel joins two variables that stand next to each other in a list into one string.
  - name: train-weak
    help: Train on the weak labels, as the first stage of CFT
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/weak --paths.train ${vars.weak_corpus}
        --settings.epochs ${vars.weak_epochs}
    deps:
      ["${vars.config}", corpus/code/train, "${vars.gazetteer}", corpus/dev.spacy,
       "${vars.weak_corpus}"]
    outputs: [training/weak/model-last]

  - name: train-cft
    help: Go on from FT_w with the clean labels (CFT)
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/cft --paths.train corpus/clean.spacy --settings.furniture ${vars.furniture}
        --settings.epochs ${vars.clean_epochs} --paths.gazetteer ${vars.gazetteer}
        --paths.start_from training/weak/model-last/pubent
    deps:
      ["${vars.config}", corpus/code/train, "${vars.gazetteer}", corpus/dev.spacy,
       corpus/clean.spacy, training/weak/model-last]
    outputs: [training/cft/model-last]

  - name: refine
    help: Go on from CFT with the whole articles once more, without its top `drop_layers` layers
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/refined --paths.train corpus/articles.spacy
        --settings.epochs ${vars.clean_epochs} --settings.furniture ${vars.furniture}
        --paths.gazetteer ${vars.gazetteer} --paths.start_from training/cft/model-last/pubent
        --initialize.components.pubent.drop_layers ${vars.drop_layers}
        --components.pubent.window ${vars.served_window}
    deps:
      ["${vars.config}", corpus/code/train, "${vars.gazetteer}", corpus/dev.spacy,
       corpus/articles.spacy, training/cft/model-last]
    outputs: [training/refined/model-last]

  - name: train-clean
    help: Train on the clean labels alone (FT_c)
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/clean --paths.train corpus/clean.spacy --settings.furniture ${vars.furniture}
        --settings.epochs ${vars.clean_epochs} --paths.gazetteer corpus/gazetteer.json
    deps:
      [corpus/code/train, "${vars.config}", corpus/gazetteer.json, corpus/dev.spacy,
       corpus/clean.spacy]
    outputs: [training/clean/model-last]

  - name: train-cft-small
    help: CFT with the paper's 3,090 clean sentences, from FT_w after the bootstrap
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/cft-small --paths.train corpus/clean-small.spacy
        --settings.epochs ${vars.small_epochs} --paths.gazetteer corpus/bootstrapped-gazetteer.json
        --paths.start_from training/bootstrapped/model-last/pubent
    deps:
      [corpus/code/train, "${vars.config}", corpus/bootstrapped-gazetteer.json, corpus/dev.spacy,
       corpus/clean-small.spacy, training/bootstrapped/model-last]
    outputs: [training/cft-small/model-last]

  - name: train-clean-small
    help: FT_c with the paper's 3,090 clean sentences
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/clean-small --paths.train corpus/clean-small.spacy
        --settings.epochs ${vars.small_epochs} --paths.gazetteer corpus/gazetteer.json
    deps:
      [corpus/code/train, "${vars.config}", corpus/gazetteer.json, corpus/dev.spacy,
       corpus/clean-small.spacy]
    outputs: [training/clean-small/model-last]

  - name: export
    help: Turn the refined CFT into a calibrated int8 pipeline that needs no torch
    script:
      - >-
        python -m scripts.export training/refined/model-last corpus/dev.jsonl corpus/inventory.json
        corpus/knowledge.json training/de_pubent ${vars.version} --most-loss ${vars.most_loss}
    deps:
      [corpus/code/export, corpus/code/compact-model, training/refined/model-last, corpus/dev.jsonl,
       corpus/inventory.json, corpus/knowledge.json]
    outputs: [training/de_pubent]

  - name: evaluate
    help: Score the ruler, the exported pipeline and the compact model on dev and tests
    script:
      - >-
        python -m spacy_pubent evaluate corpus/dev.jsonl corpus/labels --output metrics/all
        --gazetteer corpus/gazetteer.json --gpu-id ${vars.gpu_id} --model ruler
        --model de_pubent=training/de_pubent --model compact
    deps:
      [corpus/code/evaluate, corpus/code/compact-model, corpus/inventory.json, corpus/labels,
       corpus/gazetteer.json, corpus/dev.jsonl, training/de_pubent]
    outputs: [metrics/all]

  - name: evaluate-stages
    help: The paper's comparison of the baseline, FT_w, FT_c and CFT
    script:
      - >-
        python -m spacy_pubent evaluate corpus/dev.jsonl corpus/labels --output metrics/compare
        --gazetteer corpus/gazetteer.json --gpu-id ${vars.gpu_id} --model ruler
        --model FT_w=training/undecided/model-last
        --model FT_w-bootstrapped=training/bootstrapped/model-last
        --model FT_c-3090=training/clean-small/model-last
        --model CFT-3090=training/cft-small/model-last
        --model FT_c=training/clean/model-last --model CFT=training/cft/model-last
    deps:
      [corpus/code/evaluate, corpus/inventory.json, corpus/labels, corpus/gazetteer.json,
       corpus/dev.jsonl, training/undecided/model-last, training/bootstrapped/model-last,
       training/cft/model-last, training/clean/model-last, training/cft-small/model-last,
       training/clean-small/model-last]
    outputs: [metrics/compare]

  - name: package
    help: Build the wheel
    script:
      - python -m spacy package training/de_pubent packages --build none --force
      - python -m build --wheel --no-isolation packages/de_pubent-${vars.version}
    deps: [training/de_pubent]
    outputs: ["packages/de_pubent-${vars.version}/dist"]

  - name: install
    help: Install the wheel and try it in a fresh process
    script:
      - >-
        python -m pip install --force-reinstall --no-deps
        packages/de_pubent-${vars.version}/dist/de_pubent-${vars.version}-py3-none-any.whl
      - python -m scripts.smoke_test de_pubent
    deps: ["packages/de_pubent-${vars.version}/dist"]

  - name: verdict
    help: Print the F1 of de_pubent beside the compact model's, and say which to use
    script:
      - python -m scripts.compare_models metrics/all/scores.json
    deps: [metrics/all]

  - name: teach
    help: Let the teacher label the open corpora
    script:
      - >-
        python -m scripts.teach ${vars.teacher} assets corpus/labels ${vars.taught}
        --words ${vars.teacher_words} --gpu-id ${vars.gpu_id}
    deps:
      [corpus/code/teach, corpus/inventory.json, corpus/labels, "${vars.teacher}",
       assets/sample.jsonl, assets/members.json]
    outputs: ["${vars.taught}"]

  - name: train-compact
    help: Train a compact model on the teacher's labels
    script:
      - >-
        python -m scripts.distill configs/compact.cfg ${vars.taught}
        corpus/gazetteer.json assets corpus/labels ${vars.compact} --gpu-id ${vars.gpu_id}
    deps:
      [corpus/code/distill, configs/compact.cfg, corpus/inventory.json, corpus/gazetteer.json,
       corpus/labels, assets/sample.jsonl, "${vars.taught}"]
    outputs: ["${vars.compact}"]

  - name: evaluate-compact
    help: Score that compact model
    script:
      - >-
        python -m spacy_pubent evaluate corpus/labels/dev.jsonl corpus/labels
        --output metrics/compact --model compact=${vars.compact}

  - name: train-ranker
    help: Train a ranker for the linker
    script:
      - >-
        python -m scripts.linker train corpus/labels corpus/knowledge.json
        ${vars.ranker}
    deps: [corpus/code/linker, corpus/inventory.json, corpus/labels, corpus/knowledge.json]
    outputs: ["${vars.ranker}"]

  - name: train-pairs
    help: Train the linker's optional sentence-pair model, with a ranker for it
    script:
      - >-
        python -m scripts.linker train-pairs corpus/labels/train.jsonl corpus/knowledge.json
        training/pairs --encoder ${vars.small_encoder}
    deps: [corpus/code/linker, corpus/inventory.json, corpus/labels, corpus/knowledge.json]
    outputs: [training/pairs]

  - name: evaluate-links
    help: Score that ranker on dev and the test sets, beside baselines and end to end
    script:
      - >-
        python -m scripts.linker evaluate corpus/labels corpus/knowledge.json metrics/links.md
        --ranker ${vars.ranker}
    deps: [corpus/inventory.json, corpus/labels, corpus/knowledge.json]

  - name: benchmark-links
    help: Score the linker on HIPE-2022; needs `pubent fetch benchmarks`
    script:
      - >-
        python -m scripts.experiments.link_hipe assets metrics/hipe-links.md
        --places corpus/written/places.csv

  - name: bootstrap-rounds
    help: Improve the weak labels unattended, until corpus/decisions.jsonl has this many rounds
    script:
      - python -m scripts.bootstrap unattended --rounds ${vars.rounds} --gpu-id ${vars.gpu_id}
    deps: [corpus/weak.jsonl, corpus/gazetteer.json]
    no_skip: true

  - name: bootstrap-propose
    help: Train the next round's folds, and write its disagreements for review
    script:
      - python -m scripts.bootstrap propose --gpu-id ${vars.gpu_id}
    deps: [corpus/weak.jsonl, corpus/gazetteer.json]
    no_skip: true

  - name: bootstrap-decide
    help: Log the decisions of the round's review sheet, and the rule's for the rest
    script:
      - python -m scripts.bootstrap decide --${vars.reviewed_rule}
    no_skip: true

  - name: bootstrap-replay
    help: Write the labels and the gazetteer that follow from the log, and label a fresh sample
    script:
      - python -m scripts.bootstrap replay --fresh-words ${vars.fresh_words} --gpu-id ${vars.gpu_id}
    deps: [corpus/weak.jsonl, corpus/gazetteer.json]
    outputs:
      [corpus/bootstrapped.jsonl, corpus/bootstrapped.spacy, corpus/bootstrapped-gazetteer.json]
    no_skip: true

  - name: train-undecided
    help: FT_w on the weak labels as they are before any decision
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/undecided --paths.train corpus/undecided.spacy
        --settings.epochs ${vars.weak_epochs} --paths.gazetteer corpus/gazetteer.json
    deps:
      [corpus/code/train, "${vars.config}", corpus/gazetteer.json, corpus/dev.spacy,
       corpus/undecided.spacy]
    outputs: [training/undecided/model-last]

  - name: train-bootstrapped
    help: FT_w on the bootstrapped labels
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/bootstrapped --paths.train corpus/bootstrapped.spacy
        --settings.epochs ${vars.weak_epochs} --paths.gazetteer corpus/bootstrapped-gazetteer.json
    deps:
      [corpus/code/train, "${vars.config}", corpus/bootstrapped-gazetteer.json, corpus/dev.spacy,
       corpus/bootstrapped.spacy]
    outputs: [training/bootstrapped/model-last]

  - name: evaluate-bootstrap
    help: Score FT_w before and after the bootstrap
    script:
      - >-
        python -m spacy_pubent evaluate corpus/dev.jsonl --output metrics/bootstrap
        --gpu-id ${vars.gpu_id} --model before=training/undecided/model-last
        --model after=training/bootstrapped/model-last
    deps:
      [corpus/code/evaluate, corpus/dev.jsonl, training/undecided/model-last,
       training/bootstrapped/model-last]
    outputs: [metrics/bootstrap]

  - name: audit-names
    help: F1 on names seen and unseen in training, and on invented ones
    script:
      - python -m scripts.audit names ${vars.model} ${vars.audits}
    no_skip: true

  - name: audit-gender
    help: Errors by gender, and the paired test
    script:
      - python -m scripts.audit gender ${vars.model} ${vars.audits}
    no_skip: true

  - name: audit-noise
    help: F1 on text with OCR errors and in old spelling
    script:
      - python -m scripts.audit noise ${vars.model} ${vars.audits}
    no_skip: true

  - name: audit-precision
    help: Size, memory, speed and F1 in each precision
    script:
      - python -m scripts.audit precision ${vars.model} ${vars.audits} --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: audit-shuffling
    help: The paper's experiment with shuffled labels and Integrated Gradients
    script:
      - >-
        python -m scripts.experiments.shuffling ${vars.study_encoder} metrics/paper
        --gpu-id ${vars.gpu_id}
        --sentences ${vars.shuffled_sentences} --epochs ${vars.study_epochs} --rate ${vars.study_rate}
    deps: [corpus/code/shuffling, corpus/weak.jsonl]
    outputs: [metrics/paper/shuffling.md]

  - name: study
    help: The baseline, FT_w, FT_c and CFT with cross-validation
    script:
      - >-
        python -m scripts.experiments.study ${vars.study_encoder} metrics/paper
        --gpu-id ${vars.gpu_id} --weak-epochs ${vars.study_weak_epochs}
        --folds ${vars.study_folds} --epochs ${vars.study_epochs} --rate ${vars.study_rate}
        --weak-sentences ${vars.study_weak_sentences} --clean-sentences ${vars.study_clean_sentences}
    deps:
      [corpus/code/study, corpus/gazetteer.json, corpus/labels, corpus/weak.jsonl,
       corpus/inventory.json, assets/sample.jsonl]
    outputs: [metrics/paper/study-weak.md]

  - name: study-bootstrapped
    help: The same on the bootstrapped labels
    script:
      - >-
        python -m scripts.experiments.study ${vars.study_encoder} metrics/paper
        --gpu-id ${vars.gpu_id} --weak-epochs ${vars.study_weak_epochs}
        --folds ${vars.study_folds} --epochs ${vars.study_epochs} --rate ${vars.study_rate}
        --weak-sentences ${vars.study_weak_sentences} --clean-sentences ${vars.study_clean_sentences}
        --weak corpus/bootstrapped.jsonl
    deps:
      [corpus/code/study, corpus/gazetteer.json, corpus/labels, corpus/bootstrapped.jsonl,
       corpus/inventory.json, assets/sample.jsonl]
    outputs: [metrics/paper/study-bootstrapped.md]

  - name: curves
    help: The paper's Figure 5, for English and Spanish
    script:
      - >-
        python -m spacy_pubent curve corpus/labels/adapt-parallel-en.jsonl --model ${vars.model}
        --test corpus/labels/test-parallel-en.jsonl --output metrics/paper/en --gpu-id ${vars.gpu_id}
        --seeds ${vars.curve_seeds}
      - >-
        python -m spacy_pubent curve corpus/labels/adapt-parallel-es.jsonl --model ${vars.model}
        --test corpus/labels/test-parallel-es.jsonl --output metrics/paper/es --gpu-id ${vars.gpu_id}
        --seeds ${vars.curve_seeds}
    no_skip: true

  - name: publish
    help: Push de_pubent and spacy-pubent to the Hugging Face Hub, with a model card
    script:
      - python -m build --wheel --no-isolation --outdir packages/spacy-pubent
      - >-
        python -m scripts.publish packages/de_pubent-${vars.version}/dist packages/spacy-pubent
        metrics --namespace=${vars.namespace} --visibility ${vars.visibility}
    deps: ["packages/de_pubent-${vars.version}/dist"]
    no_skip: true

  - name: fetch-benchmarks
    help: Download the public benchmarks
    script:
      - python -m spacy_pubent fetch benchmarks
    no_skip: true

  - name: train-benchmarks
    help: Train on CrossNER, HIPE, NEISS and EstNER, and print our figures beside the published
    script:
      - >-
        python -m scripts.experiments.run_benchmarks configs/benchmarks.cfg assets training/benchmarks
        metrics/benchmarks.md --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: benchmark-crossner
    help: The model, untouched, on CrossNER's politicians and parties
    script:
      - python -m scripts.experiments.overlap_crossner ${vars.model} assets metrics/crossner-untouched.md
    no_skip: true

  - name: benchmark-speakers
    help: Speakers against the quotations that people annotated in Wikinews
    script:
      - >-
        python -m scripts.experiments.wikinews_speakers assets metrics/speakers.md compact
        ${vars.model}
    no_skip: true

  - name: benchmark-typer
    help: The typer on the fine classes of German court decisions
    script:
      - >-
        python -m scripts.experiments.legal_types configs/legal_types.yml assets training/typer
        metrics/typer.md --encoder ${vars.small_encoder} --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: benchmark-corpus
    help: Time annotate and summarize on large corpora, and kill a run ten times
    script:
      - python -m scripts.experiments.corpus_speed assets metrics/corpus-speed.md --python ${vars.benchmark_python}
    no_skip: true

  - name: benchmark
    help: Time everything beside stock spacy-transformers and de_core_news_lg
    script:
      - >-
        python -m scripts.experiments.speed inference ${vars.config} corpus/clean.spacy metrics/speed.md
        --python ${vars.benchmark_python}
      - python -m scripts.experiments.speed cascade metrics/cascade.md
      - python -m scripts.experiments.speed training ${vars.config} corpus/clean.spacy metrics/training.md
    deps: [corpus/clean.spacy]

# The one list of sources, which `pubent fetch GROUP` reads. Of those in
# spacy_pubent/files/data/pinned.sha256 it takes single files. They are marked `extra`, so that
# `spacy project assets` leaves their far larger archives alone.
assets:
  - dest: assets/bundestag.tar.gz
    url: https://codeload.github.com/mathias-goebel/plenarsitzungsprotokolle/tar.gz/fc6207104f5d7fe5f1e96a4d6664a5b91abc967a
    description: Bundestag speeches, 2021-25
    licence: official works (§ 5 UrhG)
    group: corpora
  - dest: assets/drucksachen.tar.gz
    url: https://codeload.github.com/thunderquack/BundestagDigest/tar.gz/6478fe8a3783cfadbe6ede692d1a5ff96126fc05
    description: Parliamentary questions, 2025
    licence: official works (§ 5 UrhG)
    group: corpora
  - dest: assets/wikipedia.tar.gz
    url: https://codeload.github.com/dennlinger/klexikon/tar.gz/c909f38794b244c2d55d5b0037755390c56c9610
    description: German Wikipedia articles, from the Klexikon data set
    licence: CC BY-SA
    group: corpora
  - dest: assets/wikinews.tar.gz
    url: https://codeload.github.com/uhh-lt/german-news-quotation-attribution-2024/tar.gz/74e7bd6d1b57b662865f570c4d1de26ff15d2689
    description: German Wikinews, 2004-22
    licence: CC BY (the articles only)
    group: corpora
  - dest: assets/tweets.tar.gz
    url: https://codeload.github.com/uds-lsv/GermEval-2018-Data/tar.gz/9877472d39523effd54cd079b4c61157ed141508
    description: GermEval 2018 tweets
    licence: CC BY 4.0
    group: corpora
  - dest: assets/leipzig.tar.gz
    url: https://codeload.github.com/cariahmarey/Gendersensible-Sprache-in-den-Medien/tar.gz/4adc3d9927410127e7399e8c21daea0424b8ba97
    description: Sentences of German news, 2020-22
    licence: CC BY (Leipzig Corpora Collection, Goldhahn et al. 2012); a third party's copy
    group: corpora
    extra: true
  - dest: assets/leipzig-2024.tar.gz
    url: https://codeload.github.com/paulavilla64/gender-bias-german-mlm/tar.gz/1d2f0d8880b908002111cd80f6496dc426989a4c
    description: Sentences of German news, 2024
    licence: CC BY (Leipzig Corpora Collection, Goldhahn et al. 2012); a third party's copy
    group: corpora
    extra: true
  - dest: assets/wikinews-en.tar.gz
    url: https://codeload.github.com/vanatteveldt/wikinews/tar.gz/347254178bf343f3801aac1d03c41cc09c35decb
    description: English Wikinews, 2019-20
    licence: CC BY 2.5
    group: languages
    extra: true
  - dest: assets/dboes.tar.gz
    url: https://codeload.github.com/Leibniz-HBI/DBoeS-data/tar.gz/6cd9f30f8f4b8bed5d911423ebcf9cd9d9848e11
    description: DBoeS, the database of public speakers (Schmidt, Merten, Münch)
    licence: CC BY 4.0
    group: names
    extra: true
  - dest: assets/btmembers.tar.gz
    url: https://codeload.github.com/jolyphil/btmembers/tar.gz/84eb690bdc4e6494aae1e6c82b94ba62939f6c5f
    description: Members of the Bundestag since 1949
    licence: MIT
    group: names
    extra: true
  - dest: assets/bundestag-qids.tar.gz
    url: https://codeload.github.com/lucaswerkmeister/bundestag/tar.gz/c6938d2823d8c1abfa202953eb43f454b53b5911
    description: Wikidata ids of the members of the Bundestag, 2018
    licence: none stated
    group: names
    extra: true
  - dest: assets/partyfacts.tar.gz
    url: https://codeload.github.com/hdigital/partyfactsdata/tar.gz/764de8978f84ba41a1c88752d6a00b9a4d05f599
    description: Party Facts (Döring, Regel)
    licence: MIT
    group: names
    extra: true
  - dest: assets/publicbodies.tar.gz
    url: https://codeload.github.com/okfn/publicbodies/tar.gz/c95036702832bddf36abecd4a87378860638c46a
    description: Public bodies
    licence: PDDL
    group: names
    extra: true
  - dest: assets/first-names.tar.gz
    url: https://codeload.github.com/berlinonline/haeufige-vornamen-berlin/tar.gz/e8760a76ae719468e7a3804d3e679763085c734d
    description: First names given in Berlin
    licence: CC BY 3.0 DE
    group: names
    extra: true
  - dest: assets/at-mps.tar.gz
    url: https://codeload.github.com/ginseng666/Abgeordnete-MPs-Austria-1920-2021/tar.gz/3c929bafc338c61ed7b77d5ae6f2b779678a9483
    description: Members of Austria's parliament, 1920-2021 (Perlot)
    licence: CC BY 4.0
    group: names
    extra: true
  - dest: assets/parlamint-at.tar.gz
    url: https://codeload.github.com/acdh-oeaw/parlamint-static/tar.gz/a0c1d5a00fae4b1b86fe87bb5e8c85dd94c04258
    description: Speakers of ParlaMint-AT, to 2022
    licence: CC BY 4.0
    group: names
    extra: true
  - dest: assets/ch-members.tar.gz
    url: https://codeload.github.com/guarin/voting_behavior_analysis/tar.gz/943daa9a90def839cbb71a7737e3e09a9311c584
    description: Members of Switzerland's Federal Assembly and Council, to 2019
    licence: none stated
    group: names
    extra: true
  - dest: assets/ch-groups.tar.gz
    url: https://codeload.github.com/code-inflation/swiss-parliament-data/tar.gz/cbe95019aa4f31208cf9f2bde03f45937bc3fb34
    description: Members of Switzerland's Federal Assembly, 2026
    licence: none stated
    group: names
    extra: true
  - dest: assets/de-cabinets.tar.gz
    url: https://codeload.github.com/Husterknupp/party-insights-shenanigans/tar.gz/e9ac104cd0c9d6b3e771cad5fb6168d1590ca450
    description: The German federal and state cabinets, August 2026
    licence: MIT, from Wikipedia
    group: names
    extra: true
  - dest: assets/statepol.tar.gz
    url: https://codeload.github.com/StatePol/Database/tar.gz/f5080d303b07f61e44cc2c0b1992212190ead543
    description: StatePol, German state politicians to 2022 (Koch, Kuhlen, Müller, Stecker 2024)
    licence: none stated
    group: names
    extra: true
  - dest: assets/us-congress.tar.gz
    url: https://codeload.github.com/unitedstates/congress-legislators/tar.gz/dfa9622263dd4c8d08636926e498f1845704d7eb
    description: The US Congress of 2026, and all presidents
    licence: CC0
    group: names
    extra: true
  - dest: assets/gnad.tar.gz
    url: https://codeload.github.com/tblock/10kGNAD/tar.gz/da845fe4a16f02a8de10903ffbc636d1c8d21862
    description: 10kGNAD, articles of Der Standard; never for training
    licence: CC BY-NC-SA 4.0
    group: evaluation
    extra: true
  - dest: assets/tagesschau.tar.gz
    url: https://codeload.github.com/lhandrena/RAG-Evaluation/tar.gz/d882a5b9a89251bd0ce304a9326a961a5a02e59c
    description: Articles of tagesschau.de, 2025; never for training
    licence: the publisher's copyright
    group: evaluation
    extra: true
  - dest: assets/trends.tar.gz
    url: https://codeload.github.com/nguyenvulebinh/trends/tar.gz/b4236fbda84f06e9409375d6ec89ea0f107eeba1
    description: Articles of many German sites, 2024-25; never for training
    licence: the publishers' copyright
    group: evaluation
    extra: true
  - dest: assets/ntrex.tar.gz
    url: https://codeload.github.com/MicrosoftTranslator/NTREX/tar.gz/8561f6a622db9edad1217683e5c83daefd8bb2bf
    description: NTREX, parallel news articles
    licence: CC BY-SA 4.0
    group: evaluation
    extra: true
  - dest: assets/crossner.tar.gz
    url: https://codeload.github.com/zliucr/CrossNER/tar.gz/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf
    description: CrossNER (Liu et al. 2021)
    licence: MIT
    group: benchmarks
    extra: true
  - dest: assets/hipe.tar.gz
    url: https://codeload.github.com/hipe-eval/HIPE-2022-data/tar.gz/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea
    description: HIPE-2022 (Ehrmann et al.)
    licence: CC BY-NC-SA 4.0 and CC BY 4.0
    group: benchmarks
    extra: true
  - dest: assets/neiss.tar.gz
    url: https://codeload.github.com/NEISSproject/NERDatasets/tar.gz/00d1b8589deac560fd0dc78c5394dc559a65889c
    description: Arendt and Sturm editions (Zöllner et al. 2021)
    licence: CC BY-NC-SA 3.0 DE and CC BY 4.0
    group: benchmarks
    extra: true
  - dest: assets/europeana.tar.gz
    url: https://codeload.github.com/EuropeanaNewspapers/ner-corpora/tar.gz/6bf838d23112c255fd81431b1187ab30ef6c2d90
    description: Europeana newspapers (Neudecker 2016)
    licence: CC0
    group: benchmarks
    extra: true
  - dest: assets/estner.tar.gz
    url: https://codeload.github.com/TartuNLP/EstNER/tar.gz/9ccaa3f6fd5336fee2e6435a2a7fd499485c208d
    description: EstNER, main corpus (Sirts 2023)
    licence: CC BY 4.0
    group: benchmarks
    extra: true
  - dest: assets/estner-new.tar.gz
    url: https://codeload.github.com/TartuNLP/EstNER_new/tar.gz/85c749e61e04c723f1440c03441c3b5174064594
    description: EstNER, new corpus (Sirts 2023)
    licence: CC BY 4.0
    group: benchmarks
    extra: true
  - dest: assets/legal-ner.tar.gz
    url: https://codeload.github.com/elenanereiss/Legal-Entity-Recognition/tar.gz/f9c2b950898c56fdc328e553d5537c7611a0ffb1
    description: German court decisions (Leitner et al. 2019)
    licence: CC BY 4.0, with a non-commercial notice
    group: benchmarks
    extra: true
  - dest: assets/wic-tsv-de.tar.gz
    url: https://codeload.github.com/semantic-web-company/austrian_court_decisions/tar.gz/f09298abe994b21da94a821b25bde4b6fc50b41f
    description: German target-sense verification (Revenko et al. 2021)
    licence: none stated
    group: benchmarks
    extra: true
