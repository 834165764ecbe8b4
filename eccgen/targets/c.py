"""The `c` target: a static and a shared library, with libcrypto as the host."""

from collections.abc import Sequence
from importlib.metadata import version

from eccgen.curves.model import Curve
from eccgen.kat.cases import generate_short_vectors
from eccgen.kat.export import harness
from eccgen.targets.core import get_source_path
from eccgen.targets.rendering import Renderer
from eccgen.targets.target import BUILD_HINT, Target


def render_files(curves: Sequence[Curve], renderer: Renderer, has_queue: bool) -> dict[str, str]:
    templates = ["c/Makefile", "c/eccgen.pc.in", "c/eccgen_libcrypto.c"]
    templates += ["c/eccgen_queue.pc.in", "queue/eccgen_queue.h", "queue/eccgen_queue.c"] * has_queue
    context = {
        "sources": [*map(get_source_path, curves)],
        "version": version("eccgen"),
        "has_queue": has_queue,
    }
    return {template.partition("/")[2]: renderer.render(template, **context) for template in templates}


def render_checks(curves: Sequence[Curve], renderer: Renderer) -> dict[str, str]:
    """`make check` builds check/kat.c against the library, and gives it check/vectors.txt."""
    lines = "".join(harness.lines(each.curve, each.cases) for each in generate_short_vectors(curves))
    return {"check/kat.c": renderer.licensed(harness.source(curves)), "check/vectors.txt": lines}


TARGET = Target(
    "c",
    render_files,
    render_checks,
    has_batches=True,
    derive_settings=lambda options: {"has_queue": options.batches},  # The queue runs only batches.
    # A curve that was requested by an alias has another name in C.
    hint=BUILD_HINT + " eccgen.h declares {api}_keypair and the rest.",
)
