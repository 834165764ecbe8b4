"""The core as hosts get it: with small frames, with fiat-crypto's field, and under their switches."""

import built
import pytest
from cli.support import PROGRAM
from ctypes_binding import Library
from fiat.support import needs_cargo
from stack.checks import assert_passes
from stack.test_wiping import residues

from eccgen.check.build import BACKEND_FLAGS, make, run
from eccgen.curves.database import lookup
from eccgen.kat.cases import generate_vectors
from eccgen.plan.backends import Options
from eccgen.support import output_directory
from eccgen.targets import c
from eccgen.targets.generate import generate_core
from eccgen.targets.profile import Profile
from eccgen.targets.rendering import Renderer

# Those of --strict-warnings.
OPENSSL_FLAGS = (
    "-std=c89 -DPEDANTIC -pedantic -Wno-long-long -Wall -Wextra -Wshadow -Wundef -Wsign-compare "
    "-Wtype-limits -Wmissing-prototypes -Wmissing-declarations -Wstrict-prototypes -Werror"
)


def test_small_frames_keep_the_answers_and_the_wipe(tmp_path):
    """This curve has the largest points, and so the narrowest window."""
    curve, renderer = lookup("id-tc26-gost-3410-2012-512-paramSetC"), Renderer([])
    options = Options(cpu_backends=False, batches=False)
    files, _ = generate_core([curve], options, renderer, Profile(small_frames=True), lambda curve: None)
    output_directory.write(tmp_path, files | c.render_files([curve], renderer, has_queue=False))
    make(tmp_path, cflags=("-O2", "-Werror", "-Wstack-usage=4096", *BACKEND_FLAGS["portable64"]))
    assert_passes(generate_vectors(curve, thorough=False).cases, Library(tmp_path / "libeccgen.so", curve))
    assert residues(curve, tmp_path) == {}


def core_for_openssl(*options):
    command = [PROGRAM, "generate", "secp256k1", "--target", "openssl", *options, "-o"]
    out = built.once(("openssl", options), lambda out: run([*command, out]))
    return out / "crypto/ec/eccgen/curves/secp256k1/secp256k1.c"


@pytest.mark.parametrize(
    "options", [(), pytest.param(("--field", "fiat", "--fiat-crate"), marks=needs_cargo)], ids=str
)
@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("bits", [64, 32])
def test_the_core_obeys_strict_warnings(options, cc, bits):
    flags = *OPENSSL_FLAGS.split(), f"-DECCGEN_WORD_BITS={bits}", "-fsyntax-only"
    assert run([built.compiler(cc), *flags, core_for_openssl(*options)]) == ""


def test_no_asm_leaves_no_assembly_but_a_barrier():
    def own_code(*flags):
        text = run(["gcc", "-E", "-P", *flags, core_for_openssl()])
        return text[text.index("typedef uint64_t word;") :]

    assert "__asm__" in own_code()
    without = own_code("-DOPENSSL_NO_ASM")
    assert "__asm__" not in without and "_mm512" not in without and "volatile word hidden" in without
