"""Say whether the model that `all` built is better than the compact one inside the package."""

from pathlib import Path

import srsly

from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.report import GERMAN_TESTS

BUILT, BUNDLED = "de_pubent", "compact"
_SETS = (GERMAN_TESTS, "test-articles", "dev")


def main(scores: Path) -> None:
    systems = srsly.read_json(scores)["systems"]
    names = [name for name in _SETS if name in systems[BUILT]]
    gains = {}
    for name in names:
        built, bundled = (systems[system][name]["micro"]["f1"] for system in (BUILT, BUNDLED))
        print(f"Strict F1 on {name} (model-labelled): {BUILT} {built:.3f}, {BUNDLED} {bundled:.3f}")
        gains[name] = round(built, 3) - round(bundled, 3)
    on_tests = [gain for name, gain in gains.items() if name != "dev"]
    if not on_tests:
        print(
            "No test set is downloaded, and both models have been fitted to this dev set. Keep the "
            "compact model, or run `pubent fetch corpora evaluation` and then `all` again."
        )
    elif min(on_tests) > 0:
        print(f"{BUILT} scores higher. To use it, add `--model {BUILT}`.")
    else:
        print(f"{BUILT} is not better than the compact model. Keep that, which is also faster.")


if __name__ == "__main__":
    run(main)
