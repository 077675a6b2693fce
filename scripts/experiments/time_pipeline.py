"""Time one pipeline in a process of its own, on Linux. speed.py sends the job as JSON."""

import json
import os
import sys
from pathlib import Path
from time import perf_counter


def main() -> None:
    job = json.loads(sys.stdin.readline())
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: job["cores"]])
    start = perf_counter()
    import spacy

    if job["factory"]:
        nlp = spacy.blank("de")
        nlp.add_pipe(job["factory"])
        if job["knowledge"]:
            nlp.add_pipe("pubent_linker", config={"knowledge": job["knowledge"]})
    else:
        nlp = spacy.load(job["path"], enable=job["enable"])
    nlp("Der Bundestag tagt.")
    result = {"start": perf_counter() - start, "torch": "torch" in sys.modules}
    for line in sys.stdin:
        name, texts = json.loads(line)
        start = perf_counter()
        for _ in nlp.pipe(texts):
            pass
        seconds = perf_counter() - start
        result[name] = round(sum(len(text.split()) for text in texts) / seconds)
        if "memory" not in result:
            status = Path("/proc/self/status").read_text()
            result["memory"] = int(status.split("VmHWM:")[1].split()[0]) // 1024
    print(json.dumps(result))


if __name__ == "__main__":
    main()
