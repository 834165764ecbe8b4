import ctypes
import json
import re
import shutil

import pytest
from cli.support import PROGRAM
from patches import trees
from patches.libcrypto import Libcrypto, combination, pairs, points, scalars

from eccgen import EccgenError
from eccgen.check.build import run
from eccgen.curves.database import lookup

LARGEST = "id_tc26_gost_3410_2012_512_paramSetB", "id_tc26_gost_3410_2012_512_paramSetC"
HOST_EXEMPTIONS = {"-Wno-error=unknown-pragmas", "-Wno-error=pragmas"}  # From its own CMakeLists.txt.


def test_ctest_passes_with_the_perl_suite():
    report = run(["ctest", "--test-dir", trees.gost_engine() / "build", "--verbose"])
    assert "100% tests passed" in report
    assert re.search(r"Test +#\d+: engine \.+ +Passed", report), "CMake left out the Perl suite"
    assert len(re.findall(r"/kat-\w+\.t \.+ \n(?:\d+: #.*\n)*\d+: 1\.\.[1-9]", report)) == len(
        trees.GOST_CURVES
    )


def run_known_answers(engine_directory):
    tests = sorted(trees.gost_engine().glob("test/kat-*.t"))
    return run(["env", f"OPENSSL_ENGINES={engine_directory}", "prove", *tests])


def test_known_answers_find_a_fault_in_the_built_engine(tmp_path):
    shutil.copy(trees.gost_engine() / "build/bin/gost.so", tmp_path)
    assert "Result: PASS" in run_known_answers(tmp_path)
    trees.corrupt_base_tables(tmp_path / "gost.so")
    with pytest.raises(EccgenError, match=r"Failed tests?: "):
        run_known_answers(tmp_path)


def test_warnings_in_generated_files_are_errors():
    entries = json.loads((trees.gost_engine() / "build/compile_commands.json").read_text())
    commands = {entry["file"]: entry["command"] for entry in entries if "/ecp_id_" in entry["file"]}
    assert len(commands) == len(trees.GOST_CURVES)
    for command in commands.values():
        assert " -Werror " in command
        assert set(re.findall(r"-Wno-error\S*", command)) <= HOST_EXEMPTIONS


@pytest.mark.parametrize("name", trees.GOST_CURVES)
def test_the_three_functions_on_edge_cases(name):
    curve, crypto = lookup(name), Libcrypto("libcrypto.so.3")
    engine = ctypes.CDLL(str(trees.gost_engine() / "build/bin/gost.so"))
    equation = map(crypto.number, (curve.p, curve.wire.a, curve.wire.b))
    group = crypto.new("EC_GROUP_new_curve_GFp", *equation, crypto.ctx)
    crypto.set_generator(group, curve, curve.wire_generator)

    def product(function, *operands):
        r = crypto.point(group, curve.wire_generator)
        assert engine[f"{function}_{name.replace('-', '_')}"](group, r, *operands, crypto.ctx) == 1
        return crypto.value(group, r)

    for n in scalars(curve):
        assert product("point_mul_g", crypto.number(n)) == combination(curve, n, None, 0)
    for point in points(curve):
        q = crypto.point(group, point)
        for m in scalars(curve):
            assert product("point_mul", q, crypto.number(m)) == combination(
                curve, 0, point, curve.cofactor * m
            )
        for n, m in pairs(curve):
            assert product("point_mul_two", crypto.number(n), q, crypto.number(m)) == combination(
                curve, n, point, m
            )


def test_portable_code_is_short_and_has_small_frames(tmp_path):
    run(
        [
            PROGRAM,
            "generate",
            *trees.GOST_CURVES,
            "--target",
            "gost-engine",
            "--no-cpu-backends",
            "-o",
            tmp_path,
        ]
    )
    assert sum(path.read_text().count("\n") for path in tmp_path.rglob("*.[ch]")) < 105_000 // 2
    for name in LARGEST:
        for bits in 64, 32:
            flags = "-std=c90 -O2 -Wall -Wextra -Wshadow -Werror -Wstack-usage=4096 -DOPENSSL_NO_ASM -c"
            source = tmp_path / f"ecp_{name}.c"
            run(["gcc", *flags.split(), f"-DECCGEN_WORD_BITS={bits}", source, "-o", tmp_path / "ecp.o"])
