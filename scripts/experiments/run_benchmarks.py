"""Train on the public benchmarks, and print our figures beside the published ones."""

from pathlib import Path
from statistics import mean, stdev

from spacy.util import load_config

from scripts.experiments.public_benchmarks import Benchmarks
from spacy_pubent.cli.running import run
from spacy_pubent.evaluation.markdown import save, table
from spacy_pubent.models.devices import use_gpu


def summary(scores: list[float]) -> str:
    return f"{mean(scores):.3f}" + (f" ± {stdev(scores):.3f}" if scores[1:] else "")


def main(
    config: Path,
    assets: Path,
    folder: Path,
    report: Path,
    only: list[str] | None = None,
    gpu_id: int = -1,
) -> None:
    use_gpu(gpu_id)
    benchmarks = Benchmarks(load_config(config), assets, folder)
    rows = []
    for name in only or benchmarks.benchmarks:
        benchmark, seeds = benchmarks.benchmarks[name], list(benchmarks.scores(name))
        figures = {split: summary([seed[split] for seed in seeds]) for split in seeds[0]}
        dev, test = figures.pop("dev", ""), figures.pop("test")
        parts = "; ".join(map(" ".join, figures.items())) if len(figures) > 1 else ""
        rows.append(
            [
                name,
                benchmark.encoder,
                benchmark.average,
                len(seeds),
                dev,
                test,
                parts,
                benchmark.published,
            ]
        )
        print(f"{name}: dev F1 {dev}, test F1 {test}", flush=True)
    header = ["benchmark", "encoder", "F1", "seeds", "dev", "test", "by corpus", "published"]
    save(report, table(header, rows))


if __name__ == "__main__":
    run(main)
