"""Any compiler flag gives right results, or a compile error that names it."""

import built
import pytest
from platforms.support import assert_all_pass, generated

from eccgen import EccgenError
from eccgen.check.build import make, run
from eccgen.curves.database import lookup
from eccgen.targets.core import get_source_path

# Each of these adds code to the start of a function, or changes how assembly is read or linked.
COMMON_FLAGS = (
    "-fprofile-generate",
    "--coverage -O0",
    "-masm=intel",
    "-pg -mfentry -finstrument-functions -fpatchable-function-entry=8 -fstack-protector-all",
    "-fsanitize=address,undefined -fno-sanitize-recover=all",
    "-flto -ffunction-sections -Wl,--gc-sections",
    "-fzero-call-used-regs=all -ftrivial-auto-var-init=pattern -fexceptions -ffast-math -ftrapv",
)
OWN_FLAGS = {
    "gcc": ("-fsplit-stack -fstack-check", "-fharden-compares -fharden-control-flow-redundancy"),
    "clang": (
        "-fsanitize=memory",
        "-fprofile-instr-generate -fsanitize=fuzzer-no-link,address",
        "-flto=thin",
    ),
}


@pytest.fixture
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return generated("P-192").copy(tmp_path / "out")


@pytest.mark.parametrize(
    ("cc", "flags"), [(cc, flags) for cc, own in OWN_FLAGS.items() for flags in (*COMMON_FLAGS, *own)]
)
def test_known_answers_pass(cc, flags, directory):
    # The IFMA code is slow to compile, and -masm=intel is the only one of these that bears on its text.
    vector_flags = () if "intel" in flags or "memory" in flags else ("-DECCGEN_NO_IFMA",)
    printed = make(directory, "check", cc=built.compiler(cc), cflags=("-O1", *flags.split(), *vector_flags))
    assert_all_pass(printed[printed.rindex("\n", 0, -1) + 1 :] if printed.count("\n") > 1 else printed)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_intel_syntax_gives_the_same_machine_code(cc, directory):
    """It covers the IFMA code where this CPU cannot run it."""
    listings = []
    for syntax in ("att", "intel"):
        flags = "-O1", f"-masm={syntax}", "-I", directory, "-c", "-o", directory / "curve.o"
        run([built.compiler(cc), *flags, directory / get_source_path(lookup("P-192"))])
        listings.append(run(["objdump", "--disassemble", directory / "curve.o"]))
    assert "vpblendmq" in listings[0]
    assert listings[0] == listings[1]


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_packed_structures_are_refused_by_name(cc, directory):
    with pytest.raises(EccgenError, match="fpack_struct_is_not_supported"):
        make(directory, cc=built.compiler(cc), cflags=("-fpack-struct", "-Wfatal-errors"))
