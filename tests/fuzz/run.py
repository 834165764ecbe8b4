"""Fuzzes one reader with atheris: `python -m fuzz.run TARGET FOLDER [LIBFUZZER_OPTION...]`.

FOLDER keeps the corpus from run to run, and gets any input that fails.
"""

import random
import sys
from pathlib import Path

import atheris

# The oracle's arithmetic is not under test, and is several times slower when it is traced.
with atheris.instrument_imports(include=["eccgen", "asn1crypto"], exclude=["eccgen.reference.textbook"]):
    from fuzz.targets import TARGETS, mutated


def mutate(content, max_size, seed):
    rng = random.Random(seed)
    return mutated(content, rng)[:max_size] if rng.random() < 0.5 else atheris.Mutate(content, max_size)


def main(name, folder, *options):
    target, corpus = TARGETS[name], Path(folder, "corpus")
    corpus.mkdir(parents=True, exist_ok=True)
    for index, content in enumerate(target.seeds()):
        (corpus / f"seed-{index}").write_bytes(content)
    bounds = ["-max_len=16384", "-timeout=30", "-rss_limit_mb=1024", f"-artifact_prefix={folder}/"]
    atheris.Setup(
        [name, str(corpus), *bounds, "-print_final_stats=1", *options],
        lambda content: target.accepts(content, Path(folder, "input")),
        custom_mutator=mutate,
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
