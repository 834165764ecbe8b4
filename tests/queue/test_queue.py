"""The request queue, under ThreadSanitizer."""

import re
import shutil
from pathlib import Path

import pytest
from built import STRICT, build, compiler, once
from click.testing import CliRunner
from docs.manual import documented_example

from eccgen import EccgenError
from eccgen.check.build import C23_FLAG, make, run
from eccgen.cli import main
from eccgen.curves.database import find

HERE = Path(__file__).parent
SCENARIOS = re.findall(r"^    SCENARIO\((\w+)\)", (HERE / "scenarios.c").read_text(), re.MULTILINE)


@pytest.fixture(scope="module")
def core():
    return build(find("P-256"), "ifma")


def sanitized(core, name, fault=("", "")):
    """The command that runs a test program. The core keeps no state, and is not instrumented."""

    def create(directory):
        text = (core / "eccgen_queue.c").read_text()
        assert fault[0] in text
        (directory / "queue.c").write_text(text.replace(*fault))
        inputs = HERE / f"{name}.c", directory / "queue.c", core / "libeccgen.a", "-lcrypto"
        flags = C23_FLAG, "-O1", "-g", "-fsanitize=thread", "-I", core
        run([compiler("clang"), *flags, "-o", directory / name, *inputs])

    return ["env", "TSAN_OPTIONS=halt_on_error=1", "timeout", "120", once((name, fault), create) / name]


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(core, name):
    assert run([*sanitized(core, "scenarios"), name]) == ""


@pytest.mark.parametrize("is_polled", "01")
@pytest.mark.parametrize("seed", "0123")
def test_stress_loses_nothing(core, seed, is_polled):
    served, failures, departures = map(int, run([*sanitized(core, "stress"), seed, is_polled]).split())
    assert served and failures and departures > 2


@pytest.mark.parametrize(
    ("fault", "report"),
    [
        (("if (is_served)", "if (1)"), "Assertion"),
        (("request->done(request);", "request->done(request), queue->room += !next;"), "data race"),
    ],
    ids=["a failed batch is not run again", "a count outside the lock"],
)
def test_stress_finds_a_planted_fault(core, fault, report):
    with pytest.raises(EccgenError, match=report):
        run([*sanitized(core, "stress", fault), "3", "0"])


def test_it_is_optional_and_works_as_a_shared_library(core, tmp_path):
    out = Path(shutil.copytree(core, tmp_path / "out"))
    assert "pthread" not in run(["nm", out / "libeccgen.a"]) and not list(out.glob("libeccgen_queue*"))
    make(out, "queue", cc="gcc", cflags=(*STRICT, "-O2"))
    libraries = out / "libeccgen_queue.so", out / "libeccgen.so"
    run(["gcc", *STRICT, "-I", out, "-o", out / "example", documented_example("queue.md", out), *libraries])
    assert run([out / "example"]) == "3 key pairs\n"


def test_benchmark_prints_each_mode():
    result = CliRunner().invoke(
        main, ["bench", "P-192", "--queue", "--rounds", "1", "--backend", "portable64"]
    )
    assert result.exit_code == 0, result.output
    assert all(row in result.output for row in ("batch call", "queue, callbacks", "queue, polled"))
