"""Requirements on the generated core that no other topic's tests hold."""

import re
from itertools import accumulate
from pathlib import Path

import built
import pytest
from batches.binding import Batches
from click.testing import CliRunner
from planned import all_routines, plan_of
from stack.checks import assert_passes, brief
from toy import toy_curve

from eccgen.check.build import BACKEND_FLAGS, run
from eccgen.cli import main
from eccgen.curves import native
from eccgen.curves.database import lookup, shipped
from eccgen.curves.model import Weierstrass
from eccgen.ir.program import Foreign
from eccgen.plan.comb import MAX_WIDTH
from eccgen.reference.encoding import Encoder
from eccgen.schemes.oracle import build_oracle
from eccgen.targets.core import get_source_path

DOCS = Path(__file__).parents[2] / "docs"


def test_default_output_is_all_our_own():
    routines = [routine for backend in plan_of("P-256").backends for routine in all_routines(backend)]
    assert [routine.name for routine in routines if isinstance(routine.body, Foreign)] == []
    files = built.source(lookup("P-256")).rglob("*.[ch]")
    assert [path.name for path in files if re.search("(?i)copyright|licen[cs]e", path.read_text())] == []


def test_the_users_licence_heads_each_file_of_the_library(tmp_path):
    (tmp_path / "toy.json").write_text(native.dumps([toy_curve(Weierstrass)]))
    (tmp_path / "HEADER").write_text("Mine.\n")
    arguments = (
        tmp_path / "toy.json",
        "--allow-weak",
        "--licence",
        tmp_path / "HEADER",
        "-o",
        tmp_path / "out",
    )
    assert CliRunner().invoke(main, ["generate", *map(str, arguments)]).exit_code == 0
    files = list(tmp_path.glob("out/**/*.[ch]"))
    assert len(files) > 20
    assert [path.name for path in files if not path.read_text().startswith("/*\n * Mine.\n */\n")] == []


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize("name", ["P-256", "secp256k1", "Ed25519"])
def test_every_scalar_within_two_windows_of_0_and_q(name, backend):
    curve, reach = lookup(name), 2 ** (MAX_WIDTH + 1)
    encode, group, library = Encoder(curve), build_oracle(curve).group, built.library(curve, backend, Batches)
    multiples = dict(enumerate(accumulate([curve.wire_generator] * reach, group.add), 1))
    products = multiples | {curve.order + k: point for k, point in multiples.items()}
    products |= {curve.order - k: group.negate(point) for k, point in multiples.items()}
    base = encode.point(curve.wire_generator)
    for k, point in products.items():
        assert (
            library.mul_base(encode.scalar(k)) == library.mul(encode.scalar(k), base) == encode.point(point)
        )
    keys = [k for k in products if k < curve.order]
    pubs = library.batch("public_key", [(encode.scalar(k),) for k in keys])
    assert pubs == [encode.point(products[k]) for k in keys]
    secrets = library.batch("ecdh", [(encode.scalar(k), base) for k in keys])
    assert secrets == [encode.element(group.multiply(curve.cofactor, products[k])[0]) for k in keys]


def test_521_bits_on_32_bit_limbs_stay_small_and_work_unoptimized():
    curve = lookup("P-521")
    (arithmetic,) = built.source(curve).glob("curves/*/arithmetic_portable32.h")
    assert arithmetic.read_text().count("\n") < 5000
    assert_passes(brief(curve), built.library(curve, "portable32", cflags=("-O0",)))


@pytest.mark.parametrize("cofactor", [1, 2])
def test_only_a_cofactor_makes_the_check_of_a_key_multiply(cofactor, tmp_path):
    curve = toy_curve(Weierstrass, cofactor)
    source, entry = built.source(curve), f"eccgen_{curve.identifier}_check_public_key"
    reachable = "-O0", "-ffunction-sections", "-r", f"-Wl,--gc-sections,--entry={entry}"
    flags = *reachable, *BACKEND_FLAGS["portable64"], "-I", source
    run(["cc", *flags, source / get_source_path(curve), "-o", tmp_path / "check.o"])
    assert ("pt_double" in run(["nm", "--defined-only", tmp_path / "check.o"])) == (cofactor > 1)


def test_the_scoreboard_has_every_shipped_curve():
    timed = set(re.findall(r"^\| (\S+) \| keygen \|", (DOCS / "scoreboard.md").read_text(), re.MULTILINE))
    assert timed >= {curve.name for curve in shipped()} >= {"secp256k1", "brainpoolP256r1", "secp384r1"}
